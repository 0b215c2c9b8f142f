reprise_folder(preview USES reprise_model PACKAGES raqm freetype2 fontconfig libpng)
