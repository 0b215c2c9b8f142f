reprise_folder(net USES reprise_core reprise_sys PACKAGES libenet libsodium)
