//! What the handcrafted evaluation counts. Hanging pieces are not among it: quiescence resolves those.

use crate::chess::PieceKind::{self, Bishop, King, Knight, Pawn, Rook};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::eval::activity::{Activity, KingAttack, passed_pawns};

/// A run of weights.
#[derive(Clone, Copy)]
pub struct Term {
    pub name: &'static str,
    pub start: usize,
    pub len: usize,
}

macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident: $len:expr;)*) => {
        terms!(@place 0; $($(#[$doc])* $name: $len;)*);
        pub const ALL: &[Term] = &[$($name),*];
    };
    (@place $start:expr; $(#[$doc:meta])* $name:ident: $len:expr; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Term = Term { name: stringify!($name), start: $start, len: $len };
        terms!(@place $name.start + $name.len; $($rest)*);
    };
    (@place $start:expr;) => { pub const COUNT: usize = $start; };
}

terms! {
    /// By piece, then square.
    SQUARE: 6 * 64;
    /// By piece. It moves a whole table at once, which fitting square by square would do slowly.
    MATERIAL: 6;
    /// By knight, bishop, rook or queen, then the number of squares reached that no enemy pawn guards.
    MOBILITY: 4 * 28;
    DOUBLED: 1;
    ISOLATED: 1;
    /// By rank.
    PHALANX: 8;
    /// By rank.
    SUPPORTED: 8;
    /// By rank.
    PASSED: 8;
    /// By rank, when the square in front is empty and not attacked.
    PASSED_FREE: 8;
    /// By rank, times the own king's distance from the square in front.
    PASSED_OWN_KING: 8;
    /// By rank, times the enemy king's distance from it.
    PASSED_ENEMY_KING: 8;
    BISHOP_PAIR: 1;
    /// Pawns on a bishop's colour.
    BISHOP_PAWNS: 1;
    /// Knight, bishop.
    OUTPOST: 2;
    MINOR_BEHIND_PAWN: 1;
    /// Half-open, open.
    ROOK_FILE: 2;
    /// Own pawns on the king's three files, one and two ranks ahead.
    SHIELD: 2;
    /// Those files when half-open, and when open.
    KING_FILE: 2;
    /// Enemy pawns on those files, up to three ranks ahead.
    STORM: 1;
    /// By the units of the attack on the enemy king.
    SIEGE: 32;
    /// By knight, bishop, rook or queen.
    SAFE_CHECK: 4;
    /// Squares that both sides attack, we twice and they once.
    CONTROL: 1;
    TEMPO: 1;
}

/// Takes the counts, to sum their weights or to record them.
pub trait Tally {
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32);
}

/// The terms that depend on nothing but the pawns.
#[inline(always)]
pub fn pawn_structure(position: &Position, tally: &mut impl Tally) {
    for us in Color::ALL {
        let pawns = position.pieces(us, Pawn);
        tally.add(us, DOUBLED, 0, (pawns & pawns.ahead(us)).count());
        tally.add(us, ISOLATED, 0, (pawns & !pawns.files().beside()).count());
        for pawn in pawns {
            place(tally, us, Pawn, pawn);
            tally.add(us, PHALANX, rank(us, pawn), pawns.beside().contains(pawn).into());
            tally.add(us, SUPPORTED, rank(us, pawn), pawns.pawn_attacks(us).contains(pawn).into());
        }
    }
}

/// Every other term. Returns what it learned on the way, for the signals.
#[inline(always)]
pub fn pieces(position: &Position, tally: &mut impl Tally) -> ([Activity; 2], [KingAttack; 2]) {
    let activity = [non_pawn_pieces(position, Color::White, tally), non_pawn_pieces(position, Color::Black, tally)];
    let king_attacks = [side(position, Color::White, &activity, tally), side(position, Color::Black, &activity, tally)];
    tally.add(position.side(), TEMPO, 0, 1);
    (activity, king_attacks)
}

#[inline(always)]
fn non_pawn_pieces(position: &Position, us: Color, tally: &mut impl Tally) -> Activity {
    let pawns = position.pieces(us, Pawn);
    let useful = !(pawns | position.pieces(us, King) | position.pieces(!us, Pawn).pawn_attacks(!us));
    Activity::of(
        position,
        us,
        #[inline(always)]
        |kind, square, reach| {
            place(tally, us, kind, square);
            tally.add(us, MOBILITY, (kind as usize - 1) * 28 + (reach & useful).count().min(27) as usize, 1);
            if kind == Bishop {
                let shade = if Bitboard::DARK.contains(square) { Bitboard::DARK } else { !Bitboard::DARK };
                tally.add(us, BISHOP_PAWNS, 0, (pawns & shade).count());
            }
        },
    )
}

#[inline(always)]
fn side(position: &Position, us: Color, activity: &[Activity; 2], tally: &mut impl Tally) -> KingAttack {
    let ours = &activity[us];
    let theirs = &activity[!us];
    let pawns = position.pieces(us, Pawn);
    let enemy_pawns = position.pieces(!us, Pawn);
    let knights = position.pieces(us, Knight);
    let bishops = position.pieces(us, Bishop);
    let rooks = position.pieces(us, Rook);
    let open = !position.all(Pawn).files();
    let half_open = !pawns.files() & !open;

    let enemy_half = Bitboard::rank(us.rank(2)).ahead(us);
    let outposts = ours.by_kind[Pawn] & enemy_half & !enemy_pawns.ahead(!us).beside();
    tally.add(us, OUTPOST, 0, (knights & outposts).count());
    tally.add(us, OUTPOST, 1, (bishops & outposts).count());
    tally.add(us, MINOR_BEHIND_PAWN, 0, ((knights | bishops).forward(us) & position.all(Pawn)).count());
    tally.add(us, BISHOP_PAIR, 0, bishops.several().into());
    tally.add(us, ROOK_FILE, 0, (rooks & half_open).count());
    tally.add(us, ROOK_FILE, 1, (rooks & open).count());
    tally.add(us, CONTROL, 0, (ours.twice & theirs.all & !theirs.twice & !position.occupied()).count());

    let king = position.king(us);
    let flank = king.bitboard() | king.bitboard().beside();
    let near = flank.forward(us);
    let far = flank.forward(us).forward(us);
    place(tally, us, King, king);
    tally.add(us, SHIELD, 0, (pawns & near).count());
    tally.add(us, SHIELD, 1, (pawns & far).count());
    tally.add(us, KING_FILE, 0, (flank & half_open).count());
    tally.add(us, KING_FILE, 1, (flank & open).count());
    tally.add(us, STORM, 0, (enemy_pawns & (far | far.forward(us))).count());

    for pawn in passed_pawns(position, us) {
        let rank = rank(us, pawn);
        let front = pawn.offset(us.forward());
        tally.add(us, PASSED, rank, 1);
        tally.add(us, PASSED_FREE, rank, (!(position.occupied() | theirs.all).contains(front)).into());
        tally.add(us, PASSED_OWN_KING, rank, king.distance(front).into());
        tally.add(us, PASSED_ENEMY_KING, rank, position.king(!us).distance(front).into());
    }

    let king_attack = KingAttack::of(position, us, activity);
    tally.add(us, SIEGE, king_attack.units.clamp(0, 31) as usize, 1);
    for (kind, squares) in king_attack.safe_checks.into_iter().enumerate() {
        tally.add(us, SAFE_CHECK, kind, squares.any().into());
    }
    king_attack
}

#[inline(always)]
fn place(tally: &mut impl Tally, us: Color, kind: PieceKind, square: Square) {
    tally.add(us, SQUARE, kind as usize * 64 + square.seen_by(us).index(), 1);
    tally.add(us, MATERIAL, kind as usize, 1);
}

#[inline(always)]
fn rank(us: Color, square: Square) -> usize {
    square.seen_by(us).rank().into()
}
