"""What the user should know, as data that each interface words in its own terms."""

from collections.abc import Iterable, Mapping
from enum import Enum
from os import PathLike, fspath
from os.path import basename

AnyPath = str | PathLike[str]


class Remedy(Enum):
    """What the user can do about it. The value says it to a Python program's author."""

    OVERWRITE = "Choose another name, or pass overwrite=True."
    FILL = "fill=True adds them all the same."
    MORE_PICTURES = "A larger k adds more."
    LOOK = "Library.add(source, pixels=True) looks at them."
    LOOK_AT_ALL = "Library.of(folder) looks at the rest."
    MULTILINGUAL = "Index the pictures with text_model='multilingual'."
    ADD_PICTURES = "Add some with Library.add(), or pass online=['openverse']."
    INDEX_FOLDER = "For a folder of pictures, use Library.of()."
    REFRESH = "Library.add(source) brings the library up to date."
    FORGET_SOURCE = "Mount it, or forget it with Library.remove()."
    SEE_INFO = "Library.info() lists them."
    UNFILTERED = "Online(unfiltered=True) turns that filter off."
    DESCRIBE = "limner.describe(picture) downloads it."
    NAME_ASSETS = "assets= and url_prefix= say where pictures go."
    OTHER_ADDRESS = "Try another port or host."


class Setting:
    """A remedy that is one of the settings, which are the same for every interface."""

    def __init__(self, name: str, what: str) -> None:
        self.name, self.what = name, what

    @property
    def value(self) -> str:
        return f"Set LIMNER_{self.name.upper()} to {self.what}."


class Wording:
    """How one interface speaks. A remedy that it does not offer goes unsaid."""

    def __init__(self, remedies: Mapping[Remedy, str], *, local: bool = True) -> None:
        self._remedies = remedies
        self._local = local  # Whether the reader is at this machine, its folders and its settings.

    def __call__(self, message: object) -> str:
        notice = getattr(message, "notice", message)
        if not isinstance(notice, Notice):
            return str(message)
        fact, remedy = notice.fact, notice.remedy
        for path in () if self._local else sorted(notice.paths, key=len, reverse=True):
            fact = fact.replace(path, basename(path))  # noqa: PTH119 (pathlib slows the start)
        if isinstance(remedy, Setting):
            return f"{fact} {remedy.value}" if self._local else fact
        return f"{fact} {self._remedies[remedy]}" if remedy and remedy in self._remedies else fact


class Notice(str):
    """A sentence for Python, with the parts from which other interfaces make their own.

    `paths` are those that the fact names, which a remote reader gets without their folders.
    """

    code: str
    fact: str
    remedy: Remedy | Setting | None
    paths: tuple[str, ...]

    def __new__(
        cls,
        code: str,
        fact: str,
        remedy: Remedy | Setting | None = None,
        paths: Iterable[AnyPath | None] = (),
    ) -> Notice:
        notice = super().__new__(cls, f"{fact} {remedy.value}" if remedy else fact)
        notice.code, notice.fact, notice.remedy = code, fact, remedy
        notice.paths = tuple(fspath(path) for path in paths if path)
        return notice

    def __reduce__(self) -> tuple[object, ...]:
        return Notice, (self.code, self.fact, self.remedy, self.paths)

    def after(self, code: str, lead: str) -> Notice:
        """This one as the cause of another, which keeps its remedy."""
        return Notice(code, f"{lead} {self.fact}", self.remedy, self.paths)
