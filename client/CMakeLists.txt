reprise_add_subfolders()

reprise_program(reprise SOURCES main.c USES reprise_commands)
