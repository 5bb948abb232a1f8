# Folders mirror src/kit/emulator.
