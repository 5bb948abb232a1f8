samebrot_add_pytests(cli)
