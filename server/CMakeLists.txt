reprise_add_subfolders()
reprise_program(reprise-server SOURCES main.c serve.c metrics.c
  USES reprise_admin reprise_cluster reprise_host reprise_http reprise_webhooks)

# ENet and the archive allocate for every datagram, and mimalloc does that faster than the C library.
# A sanitizer needs its own allocator.
if(NOT REPRISE_SANITIZERS)
  find_library(REPRISE_MIMALLOC mimalloc REQUIRED)
  target_link_libraries(reprise-server PRIVATE ${REPRISE_MIMALLOC})
endif()
