reprise_folder(ui USES reprise_paint)
