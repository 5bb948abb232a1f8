# SamebrotAudit.cmake lists the sources, since it builds them in other projects too.
samebrot_auditor_sources(sources audit)
samebrot_add_layer(audit TOGETHER SOURCES ${sources} USES base ptx)
