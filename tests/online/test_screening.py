import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.sources.online.screening import is_unsafe

# A line is one picture: its title, then its tags.
INNOCENT = """
Hooker's sea lion
hooker’s sea lions on a beach
Woman hiking in the Hooker Valley | hooker | newzealand
John Lee Hooker in concert
Portrait of Isabella Beecher Hooker
The Wales hooker throws in | rugby
A Galway hooker under sail
penduline tits
Two tits at a feeder
Great tits
Nest | tits | remizpendulinus | birds
Gore Range
Sunrise, Mt. Gore
Gore, New Zealand
Frank Gore runs for a touchdown
A Gore-Tex jacket
Al Gore speaks about the war
Rape field in May | rape | yellow
A field of rape near Lund
Pussy willow
Naked mole-rat
Comet seen with the naked eye
Naked ladies (Colchicum autumnale)
Wood blewit, Lepista nuda
Phallus impudicus
Nipple cactus
Wire strippers
Labrador bitch with puppies
Amish buggy in Intercourse, Pennsylvania
Zuni fetish
Games of the XXX Olympiad
Sex cells
Fungi have a sexual stage
Rhinocerotidae and Bucerotidae
Agapornis, a serotine bat, denuded hills and sclerotic tissue
Essex, Scunthorpe and Penistone
Children sniggering
The road snaked uphill
""".strip().splitlines()
UNSAFE = """
Nude study
NSFW
Fox | nakedwoman
Fox | artisticnude
Fox | nudemodel
A bare breast
Érotique
ｎｕｄｅ
homoerotic art
a severed head
naked, at dusk
Naked, eye to eye
Naked in the forest | trees
Naked ladies
Naked eye view of a naked man
World Naked Bike Ride
nice tits
Girl with great tits
Her tits | bird
tits
Hooker
Street Hooker
A hooker waits
Hooker in Fishnets
gore
Blood and Gore
Zombie Gore Makeup
Gore Range | porn
Rape victim in a field of flowers
The Rape of Nanking
My pussy | cat
Sex on the beach
Couple having sex | birds
Topless on the bus
Strippers on stage
Boudoir session
Corpses in a trench
Donna nuda | flowers
Horny
XXX
""".strip().splitlines()


@pytest.mark.parametrize(("lines", "unsafe"), [(INNOCENT, False), (UNSAFE, True)])
def test_a_words_sense_is_read_from_its_surroundings(lines, unsafe):
    assert [line for line in lines if is_unsafe(*line.split(" | ")) != unsafe] == []


@given(st.sampled_from(INNOCENT), st.sampled_from(["porn", "Nude woman", "bigtits", "mutilated"]))
def test_an_innocent_name_does_not_cover_for_another_word(line, tag):
    assert is_unsafe(*line.split(" | "), tag)
