"""The API's routes. One that reads is a plain function, and so runs in a thread."""
