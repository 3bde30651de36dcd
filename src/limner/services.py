"""The table of online services. A new one needs a row here, and a module for its client."""

from typing import NamedTuple

from limner import settings


class ServiceInfo(NamedTuple):
    name: str  # As users type it, and as `Picture.service` holds it.
    label: str
    client: str  # Its module in sources/online, and its class. Imported when first asked.
    notice: str = ""  # What its terms require a user to be told.
    key: str = ""  # The setting that holds the user's own key, if it needs one.
    most_on_page: int | None = None  # How many of its pictures its terms allow to be shown at once.

    @property
    def ready(self) -> bool:
        return not self.key or bool((settings.setting(self.key) or "").strip())


SERVICES = {
    service.name: service
    for service in (
        ServiceInfo(
            "openverse",
            "Openverse",
            "openverse:Openverse",
            "Made with the Openverse API, but not endorsed or certified by Openverse. "
            "Openverse does not verify licences: check each picture's page before you publish.",
        ),
        ServiceInfo("commons", "Wikimedia Commons", "commons:Commons"),
        ServiceInfo(
            "flickr",
            "Flickr",
            "flickr:Flickr",
            "This product uses the Flickr API but is not endorsed or certified by SmugMug, Inc.",
            key="flickr_key",
            most_on_page=30,
        ),
    )
}
