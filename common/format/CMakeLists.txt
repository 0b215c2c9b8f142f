reprise_folder(format USES reprise_core reprise_sys PACKAGES jansson libutf8proc)
