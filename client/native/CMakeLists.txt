reprise_folder(native USES reprise_online reprise_udp)
