val largest : int
