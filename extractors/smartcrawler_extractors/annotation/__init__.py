"""Every form of example, turned into marked spans on a tape."""
