// Lifecycle: Reading a dead unowned reference
// The zombie's header is what lets Swift stop the program here.

class Member {
    let name = "Ada"
    deinit { print("member goes") }
}

class Pass {
    unowned let holder: Member
    init(holder: Member) { self.holder = holder }
}

var member: Member? = Member()
let pass = Pass(holder: member!)
print(pass.holder.name)
member = nil
print(pass.holder.name)
