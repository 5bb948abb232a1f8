# SamebrotAudit.cmake lists the sources, since it builds them in other projects too.
samebrot_add_audit_library()
samebrot_configure_target(samebrot_audit)
