reprise_add_subfolders()
reprise_program(reprise-server SOURCES main.c serve.c metrics.c
  USES reprise_admin reprise_cluster reprise_host reprise_http)
