reprise_folder(udp USES reprise_core reprise_sys PACKAGES libenet)
