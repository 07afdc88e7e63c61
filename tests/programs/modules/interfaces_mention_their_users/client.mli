type ticket
val ticket : unit -> ticket
