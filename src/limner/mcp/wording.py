"""The remedies in an assistant's terms: its tools' arguments, and what only its user can do."""

from limner.notices import Remedy, Wording

REMEDIES = {
    Remedy.OVERWRITE: "Choose another name, or pass overwrite=true if the user wants it replaced.",
    Remedy.FILL: "fill=true adds them all the same.",
    Remedy.MORE_PICTURES: "A larger k adds more.",
    Remedy.LOOK: "The user can have them looked at, with `limner index FOLDER --pixels`.",
    Remedy.MULTILINGUAL: "The user can run `limner index --text-model multilingual`.",
    Remedy.ADD_PICTURES: "The user can add some with `limner index FOLDER`, or start this server "
    "with --pictures FOLDER or --online openverse.",
    Remedy.INDEX_FOLDER: "For a folder of pictures, the user starts this server with --pictures.",
    Remedy.DESCRIBE: "Look at the picture, and write it with edit_plan or caption_picture.",
    Remedy.REFRESH: "The user can bring the library up to date with `limner index`.",
}
worded = Wording(REMEDIES)
