# SamebrotAudit.cmake lists the sources, since it builds them in other projects too.
samebrot_auditor_sources(sources ptx)
samebrot_add_layer(ptx EMULATOR TOGETHER SOURCES ${sources})
