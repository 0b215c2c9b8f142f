reprise_folder(webrtc USES reprise_udp PACKAGES gnutls nettle zlib)
