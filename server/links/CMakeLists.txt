find_library(WSLAY wslay REQUIRED) # It has no pkg-config file.
reprise_folder(links USES reprise_webrtc ${WSLAY})
