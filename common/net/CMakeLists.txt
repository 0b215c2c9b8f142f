reprise_folder(net USES reprise_core PACKAGES libsodium)
# For those who call enet_network.h.
target_link_libraries(reprise_net INTERFACE reprise_udp)
