let n = 2147483649l (* REJECT range *)
