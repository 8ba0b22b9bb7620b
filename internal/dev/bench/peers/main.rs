//! Rust's side of the benchmark. It takes WORK OPS SIZE GAUGE and prints one number.
//! ../worker.go and ../ours.go do the same work under the same names.
use std::hint::black_box;
use std::rc::Rc;
use std::sync::mpsc::{sync_channel, Receiver, SyncSender};
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs, thread};

const TREE_NODES: usize = (1 << 17) - 1;
const BATCH_SIZE: usize = 4096;
const BATCHES: usize = 4;

type Slot = Option<Arc<[usize; 2]>>;

struct Node(Option<Arc<Node>>, Option<Arc<Node>>);

struct Closer([usize; 2]);

impl Drop for Closer {
    fn drop(&mut self) {
        black_box(self.0[0]);
    }
}

fn new_tree(nodes: usize) -> Arc<Node> {
    Arc::new(match nodes {
        1 => Node(None, None),
        _ => Node(Some(new_tree(nodes / 2)), Some(new_tree(nodes / 2))),
    })
}

fn count(node: &Node) -> usize {
    match node {
        Node(Some(left), Some(right)) => 1 + count(left) + count(right),
        _ => 1,
    }
}

fn new_all(held: &mut [Slot]) {
    for (i, slot) in held.iter_mut().enumerate() {
        *slot = Some(Arc::new([i, i]));
    }
    black_box(held);
}

fn release_all(held: &mut [Slot]) {
    held.fill(None);
}

extern "C" {
    /// The process's processor time, in microseconds under POSIX.
    fn clock() -> std::ffi::c_long;
}

fn time(ops: usize, mut body: impl FnMut(usize)) -> f64 {
    body(ops / 10);
    // SAFETY: clock has no preconditions.
    let processor_time = || unsafe { clock() } as f64 * 1000.0;
    let (wall, cpu) = (Instant::now(), processor_time());
    body(ops);
    let (wall, cpu) = (wall.elapsed().as_nanos() as f64, processor_time() - cpu);
    (if env::args().nth(4).unwrap() == "cpu" { cpu } else { wall }) / ops as f64
}

fn together(a: impl FnOnce() + Send, b: impl FnOnce() + Send) {
    thread::scope(|scope| {
        scope.spawn(a);
        scope.spawn(b);
    });
}

fn pass(n: usize, from: &mut Receiver<Vec<Slot>>, to: &SyncSender<Vec<Slot>>, body: fn(&mut [Slot])) {
    for _ in (0..n).step_by(BATCH_SIZE) {
        let mut batch = from.recv().unwrap();
        body(&mut batch);
        to.send(batch).unwrap();
    }
}

fn resident() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmRSS:").nth(1);
    kilobytes.unwrap().parse::<f64>().unwrap() * 1024.0
}

fn measure(work: &str, ops: usize, size: usize) -> f64 {
    let object = black_box(Arc::new([0usize; 2]));
    let retain_release = |n| (0..n).for_each(|_| drop(black_box(Arc::clone(&object))));
    let new_release = |n: usize| (0..n).for_each(|i| drop(black_box(Arc::new([i, i]))));
    match work {
        "retain" => time(ops, retain_release),
        "retain-nonatomic" => {
            let counted = black_box(Rc::new([0usize; 2]));
            time(ops, |n| (0..n).for_each(|_| drop(black_box(Rc::clone(&counted)))))
        }
        "new-deinit" => time(ops, |n| (0..n).for_each(|i| drop(black_box(Arc::new(Closer([i, i])))))),
        "retain-side" => {
            let _weak = Arc::downgrade(&object);
            time(ops, retain_release)
        }
        "weak-load" => {
            let weak = Arc::downgrade(&object);
            time(ops, |n| (0..n).for_each(|_| drop(black_box(weak.upgrade().unwrap()))))
        }
        "weak-life" => time(ops, |n| {
            for i in 0..n {
                let strong = black_box(Arc::new([i, i]));
                let weak = black_box(Arc::downgrade(&strong));
                drop(strong);
                drop(weak);
            }
        }),
        "new" => time(ops, new_release),
        "trees" => {
            std::mem::forget(black_box(new_tree(size)));
            time(ops, |n| {
                for _ in (0..n).step_by(TREE_NODES) {
                    let tree = black_box(new_tree(TREE_NODES));
                    assert_eq!(count(&tree), TREE_NODES);
                }
            })
        }
        "two-share" => time(ops, |n| together(|| retain_release(n / 2), || retain_release(n / 2))),
        "two-apart" => time(ops, |n| together(|| new_release(n / 2), || new_release(n / 2))),
        "two-handoff" => {
            let (to_vacant, mut vacant) = sync_channel(BATCHES);
            let (to_full, mut full) = sync_channel(BATCHES);
            for _ in 0..BATCHES {
                to_vacant.send(vec![None; BATCH_SIZE]).unwrap();
            }
            time(ops, |n| {
                together(|| pass(n, &mut vacant, &to_full, new_all), || pass(n, &mut full, &to_vacant, release_all))
            })
        }
        "live" => {
            let mut held = vec![None; size];
            time(ops, |n| {
                for _ in (0..n).step_by(size) {
                    new_all(&mut held);
                    release_all(&mut held);
                }
            })
        }
        "resident" => {
            let mut held = vec![Some(object); size]; // not None, which calloc would leave untouched
            let before = resident();
            new_all(&mut held);
            (resident() - before) / size as f64
        }
        _ => panic!("no work is called {work}"),
    }
}

fn main() {
    // With a second thread alive, malloc takes the locks that it takes in a real program.
    thread::spawn(|| loop {
        thread::park()
    });
    let args: Vec<String> = env::args().collect();
    println!("{}", measure(&args[1], args[2].parse().unwrap(), args[3].parse().unwrap()));
}
