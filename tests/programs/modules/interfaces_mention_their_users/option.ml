let describe o = if Option.is_some o then "some" else "none"
