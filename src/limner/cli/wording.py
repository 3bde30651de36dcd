"""The remedies in the command's terms."""

from limner.notices import Remedy, Wording

REMEDIES = {
    Remedy.OVERWRITE: "Choose another name, or replace it with --overwrite.",
    Remedy.FILL: "--fill adds them all the same.",
    Remedy.MORE_PICTURES: "A larger -k adds more.",
    Remedy.LOOK: "--pixels looks at them.",
    Remedy.LOOK_AT_ALL: "`limner index --pictures FOLDER` looks at the rest.",
    Remedy.MULTILINGUAL: "Use --text-model multilingual.",
    Remedy.ADD_PICTURES: "Add some with `limner index FOLDER`, or use --pictures FOLDER, "
    "or --online openverse.",
    Remedy.INDEX_FOLDER: "For a folder of pictures, use --pictures or `limner index`.",
    Remedy.REFRESH: "`limner index` brings the library up to date.",
    Remedy.FORGET_SOURCE: "Mount it, or forget it with `limner index --remove`.",
    Remedy.SEE_INFO: "`limner info --skipped` lists them.",
    Remedy.UNFILTERED: "--unfiltered turns that filter off.",
    Remedy.DESCRIBE: "`limner describe PICTURE` downloads it.",
    Remedy.NAME_ASSETS: "--assets and --url-prefix say where pictures go.",
    Remedy.OTHER_ADDRESS: "Try another --port or --host.",
}
worded = Wording(REMEDIES)
