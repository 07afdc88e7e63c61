type ticket = int
let ticket = Store.next
