external this_is_the_right_time : 'a -> 'a = "oxrt_jit_specialise"
