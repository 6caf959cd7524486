"""The parts of the browser. Only `supply` can be imported without the `render` extra."""
