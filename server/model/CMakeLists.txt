reprise_folder(model USES reprise_format reprise_net PACKAGES icu-i18n icu-uc libjwt-gnutls)
