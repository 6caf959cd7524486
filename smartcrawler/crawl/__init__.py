"""The worker loop, and the coroutines that join each stage's decisions to I/O."""
