"""Events that a user teaches from a few examples, and the tasks that use them."""
