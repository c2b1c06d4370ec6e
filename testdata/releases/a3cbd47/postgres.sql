SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.events (
    run_id text NOT NULL,
    id bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.file_parts (
    file_id text NOT NULL,
    part bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.files (
    seq bigint NOT NULL,
    id text NOT NULL,
    run_id text,
    kind text NOT NULL,
    name text NOT NULL,
    step bigint NOT NULL,
    size bigint,
    created_at bigint NOT NULL,
    used_at bigint NOT NULL
);
ALTER TABLE public.files ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.files_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.lessons (
    id bigint NOT NULL,
    site text NOT NULL,
    path text NOT NULL,
    text text NOT NULL,
    learnt_at bigint NOT NULL
);
ALTER TABLE public.lessons ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.lessons_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.messages (
    run_id text NOT NULL,
    id bigint NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE public.requests (
    run_id text NOT NULL,
    body bytea NOT NULL,
    webhook bytea
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.runs (
    seq bigint NOT NULL,
    id text NOT NULL,
    session_id text,
    status text NOT NULL,
    job bigint,
    worker text,
    lease_until bigint,
    created_at bigint NOT NULL,
    ended_at bigint,
    idempotency_key text,
    idempotency_hash text,
    search text NOT NULL,
    record text NOT NULL
);
ALTER TABLE public.runs ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.runs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sessions (
    seq bigint NOT NULL,
    id text NOT NULL,
    status text NOT NULL,
    worker text,
    turns bigint DEFAULT 0 NOT NULL,
    saved_turn bigint DEFAULT 0 NOT NULL,
    saved bytea,
    secrets bytea,
    created_at bigint NOT NULL,
    used_at bigint NOT NULL
);
ALTER TABLE public.sessions ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sessions_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.settings (
    name text NOT NULL,
    value bytea NOT NULL
);
CREATE TABLE public.webagent_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.webagent_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.webagent_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.workers (
    id text NOT NULL,
    lease_until bigint NOT NULL
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 1, '{"version":1,"kind":"queued","time":"2026-12-30T11:37:08.703Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","status":"queued"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 2, '{"version":1,"kind":"assigned","time":"2026-12-30T11:37:08.719Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","text":"worker_klphfhbtf5h5ozb4hwt6","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 3, '{"version":1,"kind":"run_started","time":"2026-12-30T11:37:09.196941451Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","text":"Save the note.","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 4, '{"version":1,"kind":"page_opened","time":"2026-12-30T11:37:09.31634562Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","url":"http://127.0.0.1:18431/","state":"c5b5ffa2a56456cb","detection":{},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 5, '{"version":1,"kind":"step_started","time":"2026-12-30T11:37:09.318371562Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"text":"\u003cpage url=\"http://127.0.0.1:18431/\" title=\"Notes\"\u003e\nCookie: none, theme: none\n[e1] button \"Dead\" [e2] button \"Save\"\n\u003c/page\u003e\nTask: Save the note.","url":"http://127.0.0.1:18431/","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 6, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.326819181Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"tool":{"id":"VU4GV26SS","name":"click","arguments":{"ref":"e1"},"state":"pending"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 7, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.327009166Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"tool":{"id":"VU4GV26SS","name":"click","arguments":{"ref":"e1"},"state":"running"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 8, '{"version":1,"kind":"reply","time":"2026-12-30T11:37:09.327074079Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"usage":{"input_tokens":1000,"cached_tokens":0,"output_tokens":10},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 9, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.360994642Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"tool":{"id":"VU4GV26SS","name":"click","arguments":{"ref":"e1"},"state":"completed","result":"Clicked button \"Dead\". Nothing changed."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 10, '{"version":1,"kind":"judged","time":"2026-12-30T11:37:09.361015643Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":1,"url":"http://127.0.0.1:18431/","trace":[{"kind":"act","action":"click","target":"button \"Dead\"","place":"#1","seen":{"state":"c5b5ffa2a56456cb"}}],"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 11, '{"version":1,"kind":"step_started","time":"2026-12-30T11:37:09.361443726Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"text":"\u003cpage url=\"http://127.0.0.1:18431/\" title=\"Notes\"\u003e\nCookie: none, theme: none\n[e1] button \"Dead\" [e2] button \"Save\"\n\u003c/page\u003e\nTask: Save the note.","url":"http://127.0.0.1:18431/","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 12, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.364779205Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"tool":{"id":"G6MNM3NEB","name":"click","arguments":{"ref":"e1"},"state":"pending"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 13, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.364788378Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"tool":{"id":"G6MNM3NEB","name":"click","arguments":{"ref":"e1"},"state":"running"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 14, '{"version":1,"kind":"reply","time":"2026-12-30T11:37:09.365140502Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"usage":{"input_tokens":1000,"cached_tokens":0,"output_tokens":10},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 15, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.393115784Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"tool":{"id":"G6MNM3NEB","name":"click","arguments":{"ref":"e1"},"state":"completed","result":"Clicked button \"Dead\". Nothing changed."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 16, '{"version":1,"kind":"judged","time":"2026-12-30T11:37:09.393149274Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":2,"url":"http://127.0.0.1:18431/","trace":[{"kind":"act","action":"click","target":"button \"Dead\"","place":"#1","seen":{"state":"c5b5ffa2a56456cb"}}],"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 17, '{"version":1,"kind":"step_started","time":"2026-12-30T11:37:09.393522584Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"text":"\u003cpage url=\"http://127.0.0.1:18431/\" title=\"Notes\"\u003e\nCookie: none, theme: none\n[e1] button \"Dead\" [e2] button \"Save\"\n\u003c/page\u003e\nTask: Save the note.","url":"http://127.0.0.1:18431/","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 18, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.396751627Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"tool":{"id":"EL5BV7TIM","name":"click","arguments":{"ref":"e1"},"state":"pending"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 19, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.396779865Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"tool":{"id":"EL5BV7TIM","name":"click","arguments":{"ref":"e1"},"state":"running"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 20, '{"version":1,"kind":"reply","time":"2026-12-30T11:37:09.396854511Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"usage":{"input_tokens":1000,"cached_tokens":0,"output_tokens":10},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 21, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.426478112Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"tool":{"id":"EL5BV7TIM","name":"click","arguments":{"ref":"e1"},"state":"completed","result":"Clicked button \"Dead\". Nothing changed."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 22, '{"version":1,"kind":"judged","time":"2026-12-30T11:37:09.426525894Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"url":"http://127.0.0.1:18431/","trace":[{"kind":"act","action":"click","target":"button \"Dead\"","place":"#1","seen":{"state":"c5b5ffa2a56456cb"}}],"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 23, '{"version":1,"kind":"guidance","time":"2026-12-30T11:37:09.426580436Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":3,"guidance":{"step":3,"kind":"nudge","pattern":"repeat","evidence":"clicked button \"Dead\" 3 times and the page never changed","message":"You clicked button \"Dead\" 3 times and the page never changed. Doing it again will not help. Use another element, or check whether something else must come first. Call done only if the page shows that the task is complete, or that it is not allowed."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 24, '{"version":1,"kind":"step_started","time":"2026-12-30T11:37:09.427637643Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"text":"\u003cpage url=\"http://127.0.0.1:18431/\" title=\"Notes\"\u003e\nCookie: none, theme: none\n[e1] button \"Dead\" [e2] button \"Save\"\n\u003c/page\u003e\nTask: Save the note.\n\u003cguidance kind=\"nudge\"\u003eYou clicked button \"Dead\" 3 times and the page never changed. Doing it again will not help. Use another element, or check whether something else must come first. Call done only if the page shows that the task is complete, or that it is not allowed.\u003c/guidance\u003e","url":"http://127.0.0.1:18431/","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 25, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.430536966Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"tool":{"id":"TPQWH5MTG","name":"click","arguments":{"ref":"e2"},"state":"pending"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 26, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.430655124Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"tool":{"id":"TPQWH5MTG","name":"click","arguments":{"ref":"e2"},"state":"running"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 27, '{"version":1,"kind":"reply","time":"2026-12-30T11:37:09.430683026Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"usage":{"input_tokens":1000,"cached_tokens":0,"output_tokens":10},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 28, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.460059726Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"tool":{"id":"TPQWH5MTG","name":"click","arguments":{"ref":"e2"},"state":"completed","result":"Clicked button \"Save\". New text: \"Saved\"."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 29, '{"version":1,"kind":"judged","time":"2026-12-30T11:37:09.460101428Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":4,"url":"http://127.0.0.1:18431/","trace":[{"kind":"act","action":"click","target":"button \"Save\"","place":"#1","seen":{"state":"ac550230e0193df3"}}],"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 30, '{"version":1,"kind":"step_started","time":"2026-12-30T11:37:09.460902551Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":5,"text":"\u003cpage url=\"http://127.0.0.1:18431/\" title=\"Notes\"\u003e\nCookie: none, theme: none\n[e1] button \"Dead\" [e2] button \"Save\" Saved\n\u003c/page\u003e\nTask: Save the note.","url":"http://127.0.0.1:18431/","status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 31, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.46371893Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":5,"tool":{"id":"66MSDK5JF","name":"done","arguments":{"success":true,"answer":"All done"},"state":"pending"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 32, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.463795675Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":5,"tool":{"id":"66MSDK5JF","name":"done","arguments":{"success":true,"answer":"All done"},"state":"running"},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 33, '{"version":1,"kind":"reply","time":"2026-12-30T11:37:09.463909556Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":5,"usage":{"input_tokens":1000,"cached_tokens":0,"output_tokens":10},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 34, '{"version":1,"kind":"tool","time":"2026-12-30T11:37:09.464375396Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","step":5,"tool":{"id":"66MSDK5JF","name":"done","arguments":{"success":true,"answer":"All done"},"state":"completed","result":"Reported to the user."},"status":"running"}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 35, '{"version":1,"kind":"file","time":"2026-12-30T11:37:09.533625598Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","status":"running","file":{"id":"file_ate5atqo3vqrdasbcz4u","kind":"screenshot","name":"last.jpg","size":4535,"url":"/v1/files/file_ate5atqo3vqrdasbcz4u","created_at":"2026-12-30T11:37:09.53Z"}}');
INSERT INTO public.events VALUES ('run_zrfonyeqdoirg7nt3yui', 36, '{"version":1,"kind":"run_ended","time":"2026-12-30T11:37:09.538Z","run":"run_zrfonyeqdoirg7nt3yui","trace_id":"78a2b91bcf35739651cc785e3dd0cfae","status":"succeeded","result":{"version":1,"id":"run_zrfonyeqdoirg7nt3yui","status":"succeeded","reason":"","answer":"All done","output":null,"steps":5,"final_url":"http://127.0.0.1:18431/","plan":[],"guidance":[{"step":3,"kind":"nudge","pattern":"repeat","evidence":"clicked button \"Dead\" 3 times and the page never changed","message":"You clicked button \"Dead\" 3 times and the page never changed. Doing it again will not help. Use another element, or check whether something else must come first. Call done only if the page shows that the task is complete, or that it is not allowed."}],"usage":{"input_tokens":5000,"cached_tokens":0,"output_tokens":50},"seconds":0.268,"trace_id":"78a2b91bcf35739651cc785e3dd0cfae","task":"Save the note.","url":"http://127.0.0.1:18431/","session_id":"ses_vq2l43vomeygijclysyz","attempts":1,"created_at":"2026-12-30T11:37:08.697Z","started_at":"2026-12-30T11:37:08.719Z","ended_at":"2026-12-30T11:37:09.538Z"}}');
INSERT INTO public.events VALUES ('run_7cieyo6cpiw2efjvhew4', 1, '{"version":1,"kind":"queued","time":"2026-12-30T11:37:10.858Z","run":"run_7cieyo6cpiw2efjvhew4","trace_id":"366bc401b8dee291d1998d13367e9679","status":"queued"}');
INSERT INTO public.file_parts VALUES ('file_ate5atqo3vqrdasbcz4u', 0, '\xffd8ffe000104a46494600010100000100010000ffe201d84943435f50524f46494c45000101000001c800000000043000006d6e74725247422058595a2007e00001000100000000000061637370000000000000000000000000000000000000000000000000000000010000f6d6000100000000d32d0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000964657363000000f0000000247258595a00000114000000146758595a00000128000000146258595a0000013c00000014777470740000015000000014725452430000016400000028675452430000016400000028625452430000016400000028637072740000018c0000003c6d6c756300000000000000010000000c656e5553000000080000001c007300520047004258595a200000000000006fa2000038f50000039058595a2000000000000062990000b785000018da58595a2000000000000024a000000f840000b6cf58595a20000000000000f6d6000100000000d32d706172610000000000040000000266660000f2a700000d59000013d000000a5b00000000000000006d6c756300000000000000010000000c656e5553000000200000001c0047006f006f0067006c006500200049006e0063002e00200032003000310036ffdb004300080606070605080707070909080a0c140d0c0b0b0c1912130f141d1a1f1e1d1a1c1c20242e2720222c231c1c2837292c30313434341f27393d38323c2e333432ffdb0043010909090c0b0c180d0d1832211c213232323232323232323232323232323232323232323232323232323232323232323232323232323232323232323232323232ffc0001108012c019003012200021101031101ffc4001b00010002030101000000000000000000000005060203040701ffc4003a10000104020104000402070607010000000001020304051121061213311422415193d31523325556618136527174b1b2163334427291a1a3ffc40014010100000000000000000000000000000000ffc40014110100000000000000000000000000000000ffda000c03010002110311003f00f7f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002b18dcce53a8ec5e9b172d2ab8fab69f518fb15df33e77c6ba7b934f6235bddb44f7bd6f82ce547094723d27fa428c78cb191a535c9add696ac913558923bb9637a48f6f28e55d2a6d1535e940955cdb71b5eb45997226425f26a2a70492ac8d6aebbdac6239c8dd2b557eddc88aa67275362195ea4edb4e9db718b240dad0be67c8d4d772a3588aed26d11575c2aa22f24436b6653a8e9f50cf8c7bd5d4a7a92d48658fc9122cc8f8ddb7391abb6b7e6d3bdeb5b4f51b80e9bcb74eddc7e464a8eb6e5ab6a29ebd7919dd0ba6b3e76e95ead45444556af3ed135b4f412b673eb2753f4fbe96411f89bd52d4b2235ad563bc68c56bb7aee454ee5da6fe9e8ec4ea28ace570d1559d8daf7e396446cf5666492235a8ad562aa2227d557bb954d68a5cfd0b97b5530b42449e046c59192c58af2b3b6092c49e46334abb7222f0a889a5d697855265f5ba83317ba6ad6430d3549e086c4779cc9a173627c91a33b9ba7ed537cf1ce80b1d5ea5c45c7ab20b7ddfaa7ccc5589ed6c8c6aa239cc554447a26d396efda7dceaa394a792c44394a723a6a73c49346f6c6edb98a9b4546ebbb7fcb5b2abd21839b178cc6417f096932589a4b5e2b2eb88f85ea8d46af8d3c8aad47235179626bfa16ba162dd8c54162ed15a96df123e5a892b6458dfae59dc9a45fb6fd011b89eb2c166e6822a36e573ac44b3c0b2d59626ccc4d6d58e7b511dada6f4abafa9b6a754e1ef48d8eb5991eb246e9615f87911276b7dac4aadd49f4fd8dfb429b8ce97cca617a3a859a3240ea58eb156e3fcb1bbc0e7c48c45e1df373f6d9258fc3659cee928ac63dd5d30113bcd224b1b9b3b92bac28d8f4ede955cabf3237844026f13d6582cdcd04546dcae75889678165ab2c4d9989adab1cf6a23b5b4de9575f53ab1fd418ccaccd869d957bdf179a3ee8dec4963da277b15c888f6f29cb769ca7dd0a4637a5f34984e8fa13d19207d2c758ab6dfe58d7c0e7c48c45e1df373f6d9dd86a93607a7a1b973a7eca6570f8c585924d906ac32aa35a8e6c6be477623958d5e589ae00b66732f5f0383bb96b4d91d05485d33db1b15ce5444df089febe93daf05727ead4a9d570ba79eea6266c53acf83e05ee7b1e92b5bdddad6791134abbdf1f524fa82adbea2e80c8d5820f0dcc8635ec6432bb5d8f7c6ba6aaff00255d11f054ca4dd4f5f272622cc10a6164ace6be5855cd95646aa37e57afb46af3eb94e500999baa30f05782c3ae77c53d7f8a63e18df2278748be45ed45ed6f3ed748725eeb9e9ec74f3c36ae4acf87463a691b5267c71b5e9b6b9cf6b15a8d5fef2aebf9952c274b6531b1e29f91c3dcb513b010636cd6ad718c7c5246aedf77eb1ad731c8f5f4abebd7275e57a6f24ea5d674e86264f0dec4c14e837cd1e9cac8decede5fb4d77272bf6502d75faab0b65d79adb8b1ba8c5e6b096227c3d91f3f3fce89b6f0bf326d38f67c97ab30b051b5727b4f862a9e359d25af231ec47af6b1558adeed2af08bad70bf652add49d3597ce59ca320a8e85b67031d58e59646237ccd915fd8ba72aa27289bd6bd937599629d6b996a7d3177f4bba38a2586ddf639d3351caba47f91e888def7af3adff5026f2b95a784c74b90c84ae8aac5a591ed8dcfed455d6f4d455d1c55fab30b620bd325b7c2da2d6bacb6cc1240f8d1dbed556bda8aa8ba5d2a273ae0d3d6f8fb995e8dc951a15d6c5a9e346c71a39addaf722fb72a27ff00480cff004e65b2f9acdcd05473239aae39d03e49188d964af61f2ba35d3955368a89b54d6fea058e4eafc2414addb9accd1474d18eb0d96acac9236b974d72c6adeeed5d2f3ad70bcf0a675faaf0d661bb2b6d3e24a28d7596d8af242f8d1dbed5ed7b51ca8ba5d2a273ae36557a9f0399cefe9cbd0632589f3e322a35eb492c5e491c92b9ee72aa3d5a8888a889f36fdf1eb6ea6e9bcc663299e96b5373593d4c7ad773e6635259209df2ba3da3b6d55454445e137f502ef43294f25e64ad2395f039192c7246e8dec554454db5c88a9b45454e393b087c1538627dab898ab942cd85624df173b657c9da9f2aed247a6936a9ed0980000000000000000000000000000000000000000000000000000000000000000000000000035bf600000000000000000000000000000000000000000000000000000000000000000000000000000002bd51f7b2146bdc5ca5987cf1b65f1c51c5dadee4de93b98abc6f5ecb090183fecfe37fcac5fec40367c35efdf577f0e0fcb1f0d7bf7d5dfc383f2ca056c2e01fd3fd4995bf56bc16a3c95f725f635193b15b2bfb55b2269db4d26936632f50f56491cd0c705c8edd3c5d69dde24aa91f99f1ab9cb3799ed7233b915bf26b5a773b03d07e1af7efabbf8707e58f86bdfbeaefe1c1f9651b33d5595ab61f6ebcd6d6282dd6ad2c2d8aba568def58fbe37bdcef23dda7ae963e1369c2e954c33376ee46bb6ccf9156471f53d6a6ca5d8ceded65a62273aeeee5d77fbd697d7d40bb5b7dec7d1b171329666f046e97c72c7176bbb537a5ed622f3ad7b37e66d5a4c8d3a15acbeb79a29a67cb1b1ae7698ac6a227722a27326fd2fa35673fb3f92ff2b2ff00b14f997fed3e33fc95aff7c0069f86c97f10e47f0ab7e50f86c97f10e47f0ab7e5117d59512fd4a3592d568a575b6ac705adf8ad2a35cbe27ebe8a9b5faf2d4e17d15f8afb70ab91c5c345988c8abeaa2331aa962293c8e72352263bb1b1bd518edf7222270abdc05d3e1b25fc4391fc2adf943e1b25fc4391fc2adf9452f1dd4b956c734f6e7992b63b30da7692cb60f22c3244c4457ac5b622b64911555aa89da8bb4def5a99d41d4572cd38e36df58ef579af4294e3ac923635911226feb95a8a88c56b97dbb6ff0068805e52be4915157a8320bfc962afcfff0091b68f52d68f1f0b6fccf92e2ba76f8ebd67c9248d8a458d5fe38d1ca89c27d35b5fe87274fd9bb73a7e858c8b2365c9216acc91b9ae6abbee8ad554d2fbe157d90f5b093e4656ddc266d71b9daafb6d735f0a4b14d03ed4ba6bdabaff00b9abca2ed3faa017bc7dfad94a31dca8f73e0937daae6398bc2aa2a2b5c88a8a8a8a9a543a4f3cadd41267f1d86ad6e0920c8d965c95c952f495607781fe373d1ecf99c8e57239a9cf0aaabe9148da79bc863b13d23d4f76d5db7064718952d4293bfb5d65d1a3a27a351748e72b5ccdebdbda07aa91f9ccbc581c25ccb588669a0a913a691b0a355fdad4daaa772a27a4fb94a7d7ccae7ffe1a65f99d2c18464f1cefbf2c6aeb0f7bdaf93688aaf46ab59a6bb84dfae48cea15b990c0f5eb3317a675ac663db1470c361f1c5cd54739fd8d5447a39eaffda45fd9d7d140f5663d248daf4de9c88a9b323556ff00a587ff0006ff00a1b4000000000000000000000000000000000000000000000000000000000000015aa1652863aad39ebdd496089b13bb69caf4db535c2b5aa8a9c7dcb28029cdc6f4d3722b916f4e312f2bd645b29857f915ebcabbbbc7bdff0033a6dfe88bf2c72dcc4cd6248ff61d362a57ab7fc1559c16800546c55c05bb12d8b38259a795bdb249261e4739e9c2695563daa709ff00a3ead5c0badadb760956caab55665c449deaad5456af778f7c2b5aa9f6d27d8b6802b57eca5fc75aa7057bab2cf13a26f7539589b726b9573511139fb9bf38c921cad0bfe19e486382785fe189d22b55cb1b917b5bb5d7ead53845fa13c00a75cb58ec856756bb8bbb66bbff006a29b113bdabfe28b1e8e68e1c04541d423e9f9594dce472d76e12648d551768bdbe3d6f65e80147647828e09a0660666c33b1239a36e12646c8c44d235c9e3e51138445365993137218e1b587b53c517fcb64b879dcd671ae1163e382e800aa4793acc6b228e9e458c6a235ad4c6584444fa27ec70874e2fa7b1f6f1513b2b89ab3ccb2cf2b12dd763dec6c92bde89cef5c3936858801c36b0b8abd1568ede329d88eaaa3abb6581af48953d2b5153e554fe4670e2f1f5e9c54e0a35a2ab1391f1c0c85ad631c8bdc8a8d44d22a2f3fe3c9d600e3bf88c665163fd238ea973c5b58fe2206c9d9bf7ada2e8d5770186c93d1f7f1342d3919e3474f598f5467f7794f5fc89100611451c10b21863647146d46b18c6e9ad44f48889e90cc00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003fffd9');
INSERT INTO public.files OVERRIDING SYSTEM VALUE VALUES (1, 'file_ate5atqo3vqrdasbcz4u', 'run_zrfonyeqdoirg7nt3yui', 'screenshot', 'last.jpg', 0, 4535, 1798630629530, 1798630629530);
INSERT INTO public.lessons OVERRIDING SYSTEM VALUE VALUES (1, '127.0.0.1:18431', '/', 'Had no effect: clicked button "Dead". What then worked: clicked button "Save".', 1798630629466);
INSERT INTO public.requests VALUES ('run_7cieyo6cpiw2efjvhew4', '\x015e4b55eef7e102d2e213905bbcee2512391b45f9f6f869a1a7756b0548741c1114d6212b3e38e0e13c2084ac3e58f8553dadc87719f221e3c39bf9e8bc628e536b53776b74a20287a9b40ed6aaf8dff1728dd90b5989abae1eb05eca05748b541deb5099b2b1d41cb02d5642fb4cd02f90bb33db66c5d9932d4905bfb47cd69c427992a27b2078499a319dae124a9736e1eb56f8013be40478e4d0c6139a4521ff00188168546fd7b1c19b203143f776d3f7c8c2ffd5d4eef81ecbf0ec21b87dddea4a7ac308edb41459239722994b7cc11e30b47740e01be1658104af544da8af8e16ac85e1cec171c6248753e7a3a8afc7ba0ba843df44ef8d592adf84c8132cb8a1b7100f68d533111156fafe0872cfb1430f1524bba7d14f8dcfadc10d2820bddd013b', NULL);
INSERT INTO public.river_job VALUES (2, 'available', 0, 1, NULL, '2026-12-30 11:37:10.863098+00', NULL, '2026-12-30 11:37:10.855+00', 1, '{"run": "run_7cieyo6cpiw2efjvhew4"}', NULL, NULL, 'run', '{}', 'runs', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-30 11:37:08.188006+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-30 11:37:08.192751+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-30 11:37:08.207858+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-30 11:37:08.21034+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-30 11:37:08.216833+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-30 11:37:08.23456+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-30 11:37:08.239757+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-30 11:37:08.251681+00');
INSERT INTO public.river_queue VALUES ('webhooks', '2026-12-30 11:37:08.588045+00', '{}', NULL, '2026-12-30 11:37:08.588045+00');
INSERT INTO public.river_queue VALUES ('runs', '2026-12-30 11:37:08.590709+00', '{}', NULL, '2026-12-30 11:37:08.590709+00');
INSERT INTO public.river_queue VALUES ('worker_klphfhbtf5h5ozb4hwt6', '2026-12-30 11:37:08.591496+00', '{}', NULL, '2026-12-30 11:37:08.591496+00');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (1, 'run_zrfonyeqdoirg7nt3yui', 'ses_vq2l43vomeygijclysyz', 'succeeded', NULL, NULL, 1798630648719, 1798630628697, 1798630629538, NULL, NULL, 'save the note. http://127.0.0.1:18431/', '{"run":{"version":1,"id":"run_zrfonyeqdoirg7nt3yui","status":"succeeded","reason":"","answer":"All done","output":null,"steps":5,"final_url":"http://127.0.0.1:18431/","plan":[],"guidance":[{"step":3,"kind":"nudge","pattern":"repeat","evidence":"clicked button \"Dead\" 3 times and the page never changed","message":"You clicked button \"Dead\" 3 times and the page never changed. Doing it again will not help. Use another element, or check whether something else must come first. Call done only if the page shows that the task is complete, or that it is not allowed."}],"usage":{"input_tokens":5000,"cached_tokens":0,"output_tokens":50},"seconds":0.268,"trace_id":"78a2b91bcf35739651cc785e3dd0cfae","task":"Save the note.","url":"http://127.0.0.1:18431/","session_id":"ses_vq2l43vomeygijclysyz","attempts":1,"created_at":"2026-12-30T11:37:08.697Z","started_at":"2026-12-30T11:37:08.719Z","ended_at":"2026-12-30T11:37:09.538Z"},"retries":0,"events":36,"messages":0,"received":33,"spent":{"input_tokens":0,"cached_tokens":0,"output_tokens":0}}');
INSERT INTO public.runs OVERRIDING SYSTEM VALUE VALUES (2, 'run_7cieyo6cpiw2efjvhew4', 'ses_vq2l43vomeygijclysyz', 'queued', 2, NULL, NULL, 1798630630855, NULL, 'd3ae109c5152017261e9c47d08d1b2fc4bc35e2d7fe371bff95f7d4081fd68c5', '18eb4b5fc853397d3a105f7292e749ec2d564d0e2de5def1a16bcf2a4d8423f3', 'go on. ', '{"run":{"version":1,"id":"run_7cieyo6cpiw2efjvhew4","status":"queued","reason":"","answer":"","output":null,"steps":0,"final_url":"","plan":[],"guidance":[],"usage":{"input_tokens":0,"cached_tokens":0,"output_tokens":0},"seconds":0,"trace_id":"366bc401b8dee291d1998d13367e9679","task":"Go on.","session_id":"ses_vq2l43vomeygijclysyz","attempts":0,"created_at":"2026-12-30T11:37:10.855Z"},"retries":0,"events":1,"messages":0,"received":0,"spent":{"input_tokens":0,"cached_tokens":0,"output_tokens":0}}');
INSERT INTO public.sessions OVERRIDING SYSTEM VALUE VALUES (1, 'ses_vq2l43vomeygijclysyz', 'open', NULL, 1, 1, '\x017db3606108d20356b7f17d660ccc736829c35a7153b9cdc874552c190a3fc22782453dd248281341573f5b014dea3e9bf8fac8ed4e0ebef8db7a833c1895e4486f8ed7ee7c7c9c7912b29dbf3333916d0ebb1f0da5b33fecad5953f83ddfea918477472639ef65a52afd66f061b64e773a5949c394b93cb672ebf5036931cd4ab8426c9641563e403144ea378efca3161be49712181a3a1c3028ac4c21a6ede087de3516c73686a9edafc32edd8a6a65281608196532f15ffd1c1d1654478631d5ecae6e8186654de7e1968392cf3419ae94b5e0de0591511707c84cf0bc4361cc09f7305d0cfdd69b2d4b2521acd62fe1e9e8c02cc5b49bf8e4033e6d7b790e78c793ca8a687b80eb3a1fd3390f07424b0df270005503128e24878723e09bc24584ea4ba7af4b9ed43bebdd9ee6674d282a6c2024edf3c4746e4180eccd1c17d94bf3bba2c907c119445c05d31d91565561477bcaad3a5fe9cdf409e6f7390150a90fc18843f038fe5f26e025562189f84f664b9e14593f7c6ee43653a77b5c7cd075aed455e1f5dc0e5480482046b54f7d875b6f98e5b79446397dd621cb883151cac0466b1851a531699446a84ef42a56da3d23e34533c8af8016e75adfdaa0f571f54d08d2ffa90100306b38546d424fe75130b12cdfedbc2d237e3a85c441a560f2dccdfb4fa59a99b56efc29a2fc696abf69883443e69eb81806f52aaa45693707b7aadb5e1668194a973319df723de2c3c463a0b86a70685d0f8e357c95bcf3d553c588d74dd3a7a923b5ebba641438e2bcdbf05376e8ea7a3845857509846fe51b1561a3770d50385677bd029a199765f076651df457caeef17b41048c4cb679cafe6109e7d576be1b3b0b55a826f1f372937e312ecb892711a1865c30940649ba4f5a5295a58cf18ead9894f2b59a6ef40892effba0909dec1cf2fd90fbb477c7cee94637f0dc755fb357ffd4676885b68a23c06c68f666a452422eca4527d88c101db9deb9fb8ec12167857424447f1ef561118658fdadf231bf6a362fd2ce8ee92fb8bd80fd53cbff6ae22622b656636e6cde8db4ef4f3360d6b6a05f13d5eaa20221ca6de34c05e945f7afcfd1bff8bb42c6927237844a92fcd01983b194107fa315a7bd5b23639c426422765fb60785d770927e1da8b3031f5f4b0b4d3247087bcea67267bd42d950574d7d6dd2bb097b43427d2e3044a76ec80d63dcda331b2d7b5b0884c1091033b5860c3b9673d83c2848e0d3f6f9a45e80acefcd1b9554c7d920fa4dbfaf61b240943a431201d112fdbe4c8bdf17df0c1dc384396d135968587f308013244577c7c37ff89b42b879f43d987e0ffb7e0499adb561bbeab9de507929c6b18b79c80d570072de5bae7846d4e9d79c6d7d13bf392ed01632beed54826d21317ccd787dd6b189fc54384e450dd9b013e892961ca50e88ea732a262e63f5a060b00d8812dad97e1ed374648066a8bbc08440670717fe4783ac6656f685b4f4aae2fa33ba16a49467afb23e9c250e736c023aa1b93fe021a0400b527a59568dd16a7effc7d523ca967e4b84329ef22a83847be248bde3afc0cde2f107d14feed8125741760f0edd67de9757db69da7ff7ce08bb66aed1169e2daa3483c3801d812364a5fb3a67cb428e85b5beeec779d543f8fb7e09dbd08170b01984dbc9f50796b0f79e87abff610cb5a19fced5815d9f73905a8a2e13726fd604f5a43b00916a0fa5057c4184076b77c611c3a27e39d96b8fe118a9fddd739a618041fadb15f051a5a4cd2b849c58481e0a2ed4583087d872353fb7b5d3c15c36565844d15f59b2cfe4068c8c7c5a15343768560f1608e60bb110767d397cd739b7b66b82091eb50084a19802495ba908acfb2b4f3e5fc9e0b459a8dad757fc523ce77827cef1e3e1d02b354183f594615fcbe6736775d49bb87bf520d9275b6a4f39d046537c1f7631562e3e0a3beb8ee493ddcf057e3b464999779c16d41938d08c555cb4a807a8fd8ecfcf0306e185b1caa832279b5fc35a60566f57e7b60cc273964ca5acb44d3e18edad0141e28cca417b08d9755860a8751e4236ea3c123a53b37be6aea9d9bc434731d862ce623d735e95eac34c8679aad5db7ec531411a43eadb503c4d5eb93a1571720a0aa8f86258b890189e2a05888ca550fd3e2c78f557352d47740bc296a490f2206effbceafcf2faff3d0a272ad4c5284590bd902e4edffdf55523e2eeda8aa99eaa20519e655daca2', '\x0169f68809282e8bf3844b53d24725b85c8b080acfa3c03f4abb83d6794b8b0c7cecb725e2a196f1c37901ef2ccf3716749909caf1e29605270a719821cd10b94dd8d74cd73d2ed45658e8af2bdf178e', 1798630628692, 1798630630856);
INSERT INTO public.settings VALUES ('key check', '\x011ce7f01a122cbf431b26aa7ce633e3f12ba87b046b38757f07c1e2d6d1710e0d');
INSERT INTO public.webagent_version VALUES (1, 0, true, '2026-12-30 11:37:08.134118');
INSERT INTO public.webagent_version VALUES (2, 1, true, '2026-12-30 11:37:08.148843');
INSERT INTO public.webagent_version VALUES (3, 2, true, '2026-12-30 11:37:08.181945');
INSERT INTO public.workers VALUES ('worker_klphfhbtf5h5ozb4hwt6', 1798630630585);
SELECT pg_catalog.setval('public.files_seq_seq', 1, true);
SELECT pg_catalog.setval('public.lessons_id_seq', 1, true);
SELECT pg_catalog.setval('public.river_job_id_seq', 2, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.runs_seq_seq', 2, true);
SELECT pg_catalog.setval('public.sessions_seq_seq', 1, true);
SELECT pg_catalog.setval('public.webagent_version_id_seq', 3, true);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (run_id, id);
ALTER TABLE ONLY public.file_parts
    ADD CONSTRAINT file_parts_pkey PRIMARY KEY (file_id, part);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_id_key UNIQUE (id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT lessons_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.lessons
    ADD CONSTRAINT lessons_site_path_text_key UNIQUE (site, path, text);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (run_id, id);
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_id_key UNIQUE (id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_id_key UNIQUE (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.webagent_version
    ADD CONSTRAINT webagent_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX files_by_run ON public.files USING btree (run_id, seq);
CREATE INDEX files_unfinished ON public.files USING btree (created_at) WHERE (size IS NULL);
CREATE INDEX lessons_by_age ON public.lessons USING btree (learnt_at);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX runs_by_end ON public.runs USING btree (ended_at) WHERE (ended_at IS NOT NULL);
CREATE INDEX runs_by_session ON public.runs USING btree (session_id, seq) WHERE (session_id IS NOT NULL);
CREATE INDEX runs_by_status ON public.runs USING btree (status, seq);
CREATE INDEX runs_to_come ON public.runs USING btree (session_id, seq) WHERE ((session_id IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX sessions_by_use ON public.sessions USING btree (used_at);
CREATE INDEX sessions_by_worker ON public.sessions USING btree (worker) WHERE (worker IS NOT NULL);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.file_parts
    ADD CONSTRAINT file_parts_file_id_fkey FOREIGN KEY (file_id) REFERENCES public.files(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id) ON DELETE CASCADE;
