let n = 12px (* REJECT literal *)
