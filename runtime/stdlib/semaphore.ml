module Counting = struct
  type t = { permits : int Atomic.t; mutex : Mutex.t; released : Condition.t }

  let make count =
    if count < 0 then invalid_arg "Semaphore.Counting.init: wrong initial value";
    { permits = Atomic.make count; mutex = Mutex.create (); released = Condition.create () }

  let get_value semaphore = Atomic.get semaphore.permits

  let rec try_acquire semaphore =
    let count = get_value semaphore in
    count > 0
    && (Atomic.compare_and_set semaphore.permits count (count - 1) || try_acquire semaphore)

  let acquire semaphore =
    if not (try_acquire semaphore) then
      Mutex.protect semaphore.mutex (fun () ->
        while not (try_acquire semaphore) do
          Condition.wait semaphore.released semaphore.mutex
        done)

  (* Under the mutex the count can only fall, so it cannot pass the limit. *)
  let release_up_to limit semaphore =
    Mutex.protect semaphore.mutex (fun () ->
      let has_room = get_value semaphore < limit in
      if has_room then Atomic.incr semaphore.permits;
      Condition.signal semaphore.released;
      has_room)

  let release semaphore =
    if not (release_up_to max_int semaphore) then
      raise (Sys_error "Semaphore.Counting.release: overflow")
end

module Binary = struct
  include Counting

  let make is_available = make (if is_available then 1 else 0)
  let release semaphore = ignore (release_up_to 1 semaphore)
end
