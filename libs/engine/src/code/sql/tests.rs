use super::{Dialect, Dialect::*, assess};
use crate::Stake;

/// Each line is one text, with `⏎` for a line break.
#[track_caller]
fn check(dialects: &[Dialect], stake: Stake, texts: &str) {
    let mut wrong = Vec::new();
    for text in texts.lines().map(str::trim).filter(|it| !it.is_empty()) {
        for dialect in dialects {
            let found = assess(&text.replace('⏎', "\n"), *dialect);
            if found.stake != stake {
                wrong.push(format!("{dialect:?}: {text}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "not {stake:?}:\n{}", wrong.join("\n"));
}

const ALL: &[Dialect] = &[Postgres, MySql, Sqlite, Any];

#[test]
fn queries_are_reads() {
    check(ALL, Stake::Reads, "
        SELECT * FROM users;
        select 1; select 2
        select id from users where name = 'drop table; it''s fine'
        -- don't delete⏎select count(*), max(id) from users /* drop */
        select lower(u.name), u.update from users u join teams t on (t.id = u.team) where u.id in (1, 2)
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 5) select * from n
        select row_number() over (partition by a order by b), cast(a as decimal(10, 2)) from t
        (select 1) union (select 2)
        explain select * from users
        begin; select 1; commit
        \u{feff}select 1\r⏎from t
    ");
    check(
        &[Postgres, Any],
        Stake::Reads,
        "
        explain (analyze, buffers) select * from users
        select data->>'a', created::date, now() - interval '1 day' from \"Event\"
        select pg_size_pretty(pg_catalog.pg_database_size(current_database()))
        select count(*) filter (where ok) from generate_series(1, 3) as g(ok)
        select * from t where name ~ '^\\d+$'
        set search_path to app, public; show search_path
    ",
    );
    check(
        &[MySql, Any],
        Stake::Reads,
        "
        use shop; show tables; describe shop.users; show create table users
        select `order`, date_format(at, '%Y') from `orders` limit 1, 2
        show full processlist
    ",
    );
    check(
        &[Sqlite, Any],
        Stake::Reads,
        "
        pragma table_info(users); pragma user_version
        explain query plan select * from users
    ",
    );
}

#[test]
fn a_clients_own_commands_are_reads_only_if_they_describe() {
    check(
        &[Postgres],
        Stake::Reads,
        "\\dt \n \\d+ \"User\" \n \\x⏎select 1;⏎\\dt public.*; \n \\l+",
    );
    check(
        &[MySql],
        Stake::Reads,
        "select * from users\\G \n show replica status\\G;",
    );
    check(
        &[Sqlite],
        Stake::Reads,
        ".tables \n .mode box⏎.schema users⏎select 1;",
    );
    check(
        &[Postgres],
        Stake::Acts,
        "
        \\! ls
        \\i other.sql
        \\dt \\! ls
        \\echo `id`
        \\c app admin db.example.com
        \\deu+
        select 'select 1' \\gexec
        select 1 \\g out.txt
    ",
    );
    check(
        &[MySql],
        Stake::Acts,
        "system ls \n source a.sql \n select 1 \\! ls \n tee out.txt",
    );
    check(
        &[Sqlite],
        Stake::Acts,
        ".shell ls \n .once a⏎select 1 \n .read a.sql \n select a⏎.output",
    );
    check(&[Any], Stake::Acts, "\\dt \n .tables");
}

#[test]
fn writes_are_changes() {
    check(
        ALL,
        Stake::Changes,
        "
        insert into users values (1)
        update users set name = 'x' where id = 1
        insert into t values (1) on conflict (id) do update set a = 1
        create table t (a int references u on delete cascade on update cascade)
        alter table t alter column a drop not null
        select * into copy from users
        select * from users into outfile '/tmp/users'
        with new as (insert into t values (1) returning *) select * from new
        select * from jobs for update
        select nextval('ids')
        select 1; vacuum
    ",
    );
}

#[test]
fn what_destroys_is_grave_wherever_it_stands() {
    check(
        ALL,
        Stake::Destroys,
        "
        DROP TABLE users
        select 1; truncate users
        delete from users where id = 1
        update users set admin = true
        alter table users drop column name
        with gone as (delete from users returning id) select count(*) from gone
        explain analyze delete from users
        select pg_terminate_backend(42)
        select p.pg_terminate_backend from unnest(array[42]) p
        do $$ begin drop table users; end $$
        drop table 'unclosed
        show tables; drop table users
        select 1 drop table users
        /*! drop table users */
        select 'a\\'; drop table users; -- '
    ",
    );
    check(
        ALL,
        Stake::RaisesPrivilege,
        "
        grant all on users to public
        alter role app superuser
        alter table t disable row level security
        set global general_log = 1
        copy t from program 'id'
    ",
    );
}

#[test]
fn credentials_and_files_are_secrets() {
    check(
        ALL,
        Stake::ShowsSecret,
        "
        select * from pg_catalog.pg_shadow
        select * from mysql.user
        select email, password_hash from users
        select pg_read_file('/etc/passwd')
        select load_file('.env')
        show create user app
    ",
    );
}

#[test]
fn what_is_not_proved_is_no_read() {
    check(
        ALL,
        Stake::Acts,
        "
        select archive_orders()
        select * from archive_orders(1) as a(b int)
        select app.count(*) from t
        select \"count\"(1)
        select (1).archive
        select set_config('role', 'admin', false)
        show tables where archive()
        call archive()
        select from where
        selct 1
        commit
        set session_replication_role = replica
        set names utf8, sql_log_bin = 0
        pragma user_version = 3
        pragma journal_mode(off)
        attach 'other.db' as other
        select * from t for share
    ",
    );
}

#[test]
fn text_that_databases_cut_differently_is_judged_each_way() {
    let hidden = [
        (MySql, "select 1 --1; vacuum"),
        (Postgres, "select 1 # 2; vacuum"),
        (MySql, "select $$; vacuum; select $$"),
        (Sqlite, "select 1 /* /* */; vacuum; -- */"),
        (Sqlite, "select 1 as [']; vacuum; -- ']"),
        (Postgres, "select 1 -- \r; vacuum"),
    ];
    for (dialect, text) in hidden {
        assert_ne!(assess(text, dialect).stake, Stake::Reads, "{text}");
        assert_ne!(assess(text, Any).stake, Stake::Reads, "{text}");
    }
    check(
        &[Postgres],
        Stake::Reads,
        "select 1 --1; vacuum \n select $$; vacuum; $$",
    );
    check(&[MySql], Stake::Reads, "select 1 # 2; vacuum");
}

#[test]
fn long_and_deep_queries_end_on_a_small_stack() {
    let nested =
        |open: &str, close: &str| format!("select {}1{}", open.repeat(500), close.repeat(500));
    let texts = [
        nested("(", ")"),
        nested("(select ", ")"),
        nested("cast(", " as"),
        nested("not ", ""),
        nested("case when ", ""),
        format!("select 1{}", "+1".repeat(2100)),
        format!("{}select 1", "explain ".repeat(500)),
    ];
    let judge = move || {
        for text in texts {
            assert_eq!(assess(&text, Any).stake, Stake::Acts, "{text:.40}");
        }
        let longest = format!("select 1{}", "+1".repeat(1900));
        assert_eq!(assess(&longest, Postgres).stake, Stake::Reads);
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(judge).unwrap().join().unwrap();
}
