val next : unit -> int
val count : Client.ticket -> int
