reprise_folder(net USES reprise_core PACKAGES libsodium)
