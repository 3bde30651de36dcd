"""Limner's own filter on words. The services' flags miss things, and Commons has none."""

import re

from limner.language.terms import fold, words
from limner.pictures.record import Picture

# Unmistakable even inside Flickr's squashed tags, such as "artisticnude".
_ANYWHERE = re.compile(
    r"porn(?!i[cs])|(?<!scl|het)(?<![sx])eroti|nsfw|bdsm|hentai|topless|nudis[tm]|nudity|naturist"
    r"|(?<!de)nudes?$|^nude|fetish|lingerie|masturbat|blowjob|handjob|cumshot|fellatio|cunnilingus"
    r"|striptease|upskirt|fuck|^sexy|sexy$|sextoy|dildo|boudoir|shibari|ejaculat|orgasm"
    r"|^naked(?!molerat|eye)|nigger"
)
_WORDS = """
anus autopsy beheaded beheading bitch bondage boob boobs bottomless buttocks corpse corpses cunt
decapitated decapitation desnuda desnudas desnudo dismembered faggot foreskin genital genitalia
genitals gore gory hooker horny incest intercourse labia lynched lynching milf mutilated mutilation
nackt nackte nipple nipples nudo nuda nue nues orgy panties penis penises phallus playboy
prostitute pubic pussy rape raped scrotum selfharm semen sex sexual sexuality shemale shit slut
stripper suicide testicle testicles threesome titties tits vagina vulva whore xxx
"""
_UNSAFE = frozenset(_WORDS.split())
_UNSAFE_PHRASES = re.compile(
    r"\b(adult (content|only|film|toy)s?|(bare|female|woman s|women s) breasts?|self harm"
    r"|dead bod(y|ies)|severed heads?|explicit content)\b"
)
_INNOCENT = re.compile(
    r"\b(naked (eye|mole ?rat|seed|singularit|lad(y|ies) (lily|flower))\w*|pussy (willow|cat)s?"
    r"|(blue|great|coal|marsh|willow|crested|tailed|bearded) tits|(al|albert|president) gore"
    r"|gore (tex|vidal)|(oilseed|seed) rape|rape (seed|field|flower)s?|corpse (flower|lily)"
    r"|sex (chromosome|cell|ratio|determination|linked|hormone)s?|(same|opposite) sex|horny toad"
    r"|sexual (reproduction|dimorphism|selection)|bottomless (pit|lake)s?"
    r"|(joseph|general|thomas|dalton) hooker|(debt|human) bondage)\b"
)


def is_unsafe(text: str) -> bool:
    """Whether the words point to sex, nudity or gore. Mostly English."""
    line = _INNOCENT.sub("", " ".join(map(fold, words(text))))
    return bool(_UNSAFE_PHRASES.search(line)) or any(
        word in _UNSAFE or _ANYWHERE.search(word) for word in line.split()
    )


def has_unsafe_words(picture: Picture) -> bool:
    said = picture.title, picture.caption, picture.names, picture.group, picture.credit
    return any(map(is_unsafe, (*said, *picture.tags)))
