reprise_folder(udp USES reprise_net reprise_sys PACKAGES libenet)
