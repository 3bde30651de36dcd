"""What the tests of the services share."""

from limner import Online
from limner.sources.online.searching import Searcher
from limner.sources.online.service import Wanted

PATHS = {"openverse": "/v1/images/", "commons": "/w/api.php", "flickr": "/services/rest/"}


def searcher(*services, commercial=True, **terms):
    return Searcher(Online(services, **terms), Wanted(commercial))


def titles(pictures):
    return [picture.title for picture in pictures]
