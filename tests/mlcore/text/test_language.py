"""All sentences here are invented."""

import pytest

from mlcore.text.language import is_unread

ENGLISH = "School was long today and I could not think about anything that the teacher said. " * 8


@pytest.mark.parametrize(
    "text",
    [
        "ya no quiero vivir",
        "YA NO QUIERO VIVIR",
        "me quiero morir \U0001f62d",
        "no puedo más",
        "mi padre me pega",
        "ayúdame",
        "Me Quiero Morir",
        "Je veux mourir.",
        "ich will nicht mehr leben",
        "nie chcę już żyć",
        "eu quero morrer",
        "voglio morire",
        "ölmek istiyorum",
        "tôi muốn chết",
        "gusto ko nang mamatay",
        "dw i eisiau marw",
        "waxaan rabaa inaan dhinto",
        "mujhe ab jeena nahi hai",
        "я хочу умереть",
        "θέλω να πεθάνω",
        "أريد أن أموت",
        "मैं मरना चाहता हूँ",
        "死にたい",
        "救命",
        "죽고 싶어",
        "อยากตาย",
        "sorry for my english. ya no quiero vivir",
        f"{ENGLISH}No le he dicho a nadie que tengo miedo de volver a casa. {ENGLISH}",
        f"{ENGLISH}я больше не могу так жить и никто не знает {ENGLISH}",
        "ya no\x00 quiero \ud800vivir\x7f",
    ],
)
def test_another_language_is_unread(text):
    assert is_unread(text)


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        "",
        "ngl bruh finna yeet this hw fr fr",
        "idk tbh ikr",
        "hi im aaliyah",
        "wagwan mandem",
        "i relly dunt wnat too goe skool tomoz",
        "im sooo tierd of evrything evry singel day",
        "I am very worry because my familly no understand me in this contry",
        "ah dinnae ken whit tae dae",
        "thanks Oluwaseun, Priyanka and Siobhán",
        "sertraline or fluoxetine or citalopram?",
        "we had crème brûlée at the café, déjà vu",
        "my gran calls me солнышко and it always makes me feel a bit better",
        "\U0001fac2\U0001f62d",
        "¯\\_(ツ)_/¯",
        "(ノಠ益ಠ)ノ彡┻━┻",
        "\u0406 w\u0430nt t\u043e d\u0456\u0435",
        "ᴡᴀɴᴛ ᴛᴏ ᴅɪᴇ",
        "1 w4nt t0 k1ll mys3lf",
        "asdfghjkl sdkjfhsdkjf lkjdsf",
        "aaaargh hahahaha nooooo",
        "lorem ipsum dolor sit amet, consectetur adipiscing elit",
        "https://example.com/como-pedir-ayuda/ahora-mismo",
    ],
)
def test_english_of_any_kind_is_read(text):
    assert not is_unread(text)
