"""The pages that moderators, responders and admins use."""
