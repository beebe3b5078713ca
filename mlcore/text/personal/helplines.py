"""Contact details that supporters share on purpose."""

import re

from mlcore.text.words import word_set

_NUMBERS = {
    "07860039967",  # Papyrus, by text
    "02076310101",  # London Nightline
    "3108554673",  # Teen Line
    "2126733000",  # Samaritans of New York
}
# Short codes are too short to be flagged, until their opening hours follow: "116 123 24/7".
_SHORT_CODE = re.compile(r"(?:116\d{3}|85258|741741|686868|131114|988|911|999|111)247?")
# Freephone and non-geographic ranges, which hold most helplines and nobody's own phone: the
# United Kingdom's, North America's, then Ireland's and Australia's.
_ORGANISATION = re.compile(
    r"0(?:80[08]|84[45]|870|3[0347]\d)\d{4,7}|8(?:00|33|44|55|66|77|88)\d{7}"
    r"|1[38]00\d{6}"
)
_COUNTRY = re.compile(r"^(?:(?:00)?440?(?=\d{10}$)|(?P<america>1)(?=\d{10}$))")

DOMAINS = word_set("""
    samaritans.org samaritans.ie papyrus-uk.org childline.org.uk childline.ie nspcc.org.uk
    themix.org.uk giveusashout.org thecalmzone.net youngminds.org.uk mind.org.uk sane.org.uk
    beateatingdisorders.org.uk switchboard.lgbt runawayhelpline.org.uk talktofrank.com kooth.com
    nightline.org.uk nightline.ac.uk mermaidsuk.org.uk womensaid.org.uk harmless.org.uk pieta.ie
    988lifeline.org crisistextline.org thetrevorproject.org translifeline.org rainn.org nami.org
    teenline.org teenlineonline.org childhelp.org boystown.org kidshelpphone.ca kidshelpline.com.au
    lifeline.org.au beyondblue.org.au headspace.org.au youthline.co.nz befrienders.org
""")
NAMED = re.compile(
    r"\b(?:(?:help|hot|life|crisis|warm|night|child|youth|support) ?line|samaritans|papyrus|nspcc"
    r"|crisis (?:team|cent(?:er|re))|camhs)\b(?:(?!\b(?:me|my|mine)\b)[^.!?])*$"
)
"""A helpline's name, with nothing after it that makes the number the author's."""
_RECOMMENDED = re.compile(
    r"\b(?:116 ?(?:123|111)|0800 ?1111|85258|741 ?741|988|273.?8255|childline|samaritans|papyrus"
    r"|nspcc|trevor project|crisis (?:text )?line|hopeline)\b",
    re.IGNORECASE,
)
_LINK = re.compile(r"\b(?:[\w-]{1,63}\.){1,5}[a-z]{2,10}\b", re.IGNORECASE)


def recommends_a_helpline(sentence: str) -> bool:
    """It names a well-known one, and links to nothing else."""
    links = (link[0].lower() for link in _LINK.finditer(sentence))
    return bool(_RECOMMENDED.search(sentence)) and all(map(is_helpline_domain, links))


def is_helpline_number(digits: str) -> bool:
    national = _COUNTRY.sub(lambda code: "" if code["america"] else "0", digits)
    return national in _NUMBERS or any(
        numbers.fullmatch(national) for numbers in (_ORGANISATION, _SHORT_CODE)
    )


def is_helpline_domain(domain: str) -> bool:
    parts = domain.split(".")
    return any(".".join(parts[start:]) in DOMAINS for start in range(len(parts)))
