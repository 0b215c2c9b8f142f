reprise_folder(managers USES reprise_ui reprise_render reprise_format reprise_native
  PACKAGES libcurl libsodium)
