"""Posts messages while killing every part of its own stack, then checks that none was lost."""
