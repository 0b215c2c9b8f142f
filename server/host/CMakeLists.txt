reprise_folder(host USES reprise_directory reprise_guard reprise_links reprise_model reprise_udp
               PACKAGES libutf8proc)
