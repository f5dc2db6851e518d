"""Times one workspace's turns while another sends the largest messages, imports and erases."""
