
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.archived (
    archive text NOT NULL,
    archive_offset bigint NOT NULL,
    warc bytea NOT NULL
);
CREATE TABLE public.centre_pages (
    site_id bigint NOT NULL,
    key bigint NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    is_read boolean DEFAULT false NOT NULL
);
CREATE TABLE public.changes (
    record_id bigint NOT NULL,
    round integer NOT NULL,
    kind text DEFAULT ''::text NOT NULL,
    before json,
    at double precision DEFAULT '0'::double precision NOT NULL
);
CREATE TABLE public.crawls (
    id bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    keywords json,
    learnt json,
    requests bigint DEFAULT '0'::bigint NOT NULL,
    round bigint DEFAULT '0'::bigint NOT NULL,
    round_started_at double precision DEFAULT '0'::double precision NOT NULL,
    stop_reason text DEFAULT ''::text NOT NULL,
    created_at double precision DEFAULT '0'::double precision NOT NULL
);
CREATE TABLE public.domains (
    crawl_id bigint NOT NULL,
    domain text NOT NULL,
    requests bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.forms (
    id bigint NOT NULL,
    site_id bigint NOT NULL,
    page text DEFAULT ''::text NOT NULL,
    action text DEFAULT ''::text NOT NULL,
    method text DEFAULT ''::text NOT NULL,
    fields json,
    searchable boolean DEFAULT false NOT NULL,
    safe boolean DEFAULT false NOT NULL,
    relevant boolean DEFAULT false NOT NULL,
    score double precision DEFAULT '0'::double precision NOT NULL,
    reasons json,
    kind text DEFAULT ''::text NOT NULL,
    likeness double precision DEFAULT '0'::double precision NOT NULL,
    panel json,
    status text DEFAULT ''::text NOT NULL,
    status_reason text DEFAULT ''::text NOT NULL,
    approved boolean DEFAULT false NOT NULL,
    harvest json,
    record_key json,
    requests bigint DEFAULT '0'::bigint NOT NULL,
    records bigint DEFAULT '0'::bigint NOT NULL,
    total bigint,
    total_is_stated boolean DEFAULT false NOT NULL,
    found_at double precision DEFAULT '0'::double precision NOT NULL,
    found_after bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.home_pages (
    site_id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    strength double precision DEFAULT '0'::double precision NOT NULL,
    counts json,
    label boolean,
    by_user boolean DEFAULT false NOT NULL
);
CREATE TABLE public.hosts (
    host text NOT NULL,
    next_allowed_at double precision DEFAULT '0'::double precision NOT NULL,
    slowdown double precision DEFAULT '0'::double precision NOT NULL,
    refusals bigint DEFAULT '0'::bigint NOT NULL,
    holder bigint DEFAULT '0'::bigint NOT NULL,
    last_ended_at double precision DEFAULT '0'::double precision NOT NULL
);
CREATE TABLE public.jobs (
    crawl_id bigint NOT NULL,
    state text DEFAULT ''::text NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    options json,
    round bigint DEFAULT '0'::bigint NOT NULL,
    ended_at double precision DEFAULT '0'::double precision NOT NULL,
    timeline json
);
CREATE TABLE public.links (
    site_id bigint NOT NULL,
    key bigint NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    depth bigint DEFAULT '0'::bigint NOT NULL,
    anchor text DEFAULT ''::text NOT NULL,
    context text DEFAULT ''::text NOT NULL,
    score double precision DEFAULT '0'::double precision NOT NULL,
    parent_key bigint,
    outcome text DEFAULT ''::text NOT NULL,
    forms bigint DEFAULT '0'::bigint NOT NULL,
    is_sitemap boolean DEFAULT false NOT NULL
);
CREATE TABLE public.queries (
    id bigint NOT NULL,
    form_id bigint NOT NULL,
    number bigint DEFAULT '0'::bigint NOT NULL,
    round bigint DEFAULT '0'::bigint NOT NULL,
    "values" json,
    plan json,
    pages bigint DEFAULT '0'::bigint NOT NULL,
    rows bigint DEFAULT '0'::bigint NOT NULL,
    new bigint DEFAULT '0'::bigint NOT NULL,
    total bigint,
    ending text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.records (
    id bigint NOT NULL,
    site_id bigint NOT NULL,
    form_id bigint NOT NULL,
    "position" bigint NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    fields json,
    link text DEFAULT ''::text NOT NULL,
    details json,
    files json,
    page_id bigint NOT NULL,
    wrapper_version bigint DEFAULT '0'::bigint NOT NULL,
    first_seen double precision DEFAULT '0'::double precision NOT NULL,
    round bigint DEFAULT '0'::bigint NOT NULL,
    gone_at double precision
);
CREATE TABLE public.result_pages (
    id bigint NOT NULL,
    form_id bigint NOT NULL,
    query_id bigint NOT NULL,
    kind text DEFAULT ''::text NOT NULL,
    sequence bigint DEFAULT '0'::bigint NOT NULL,
    number bigint DEFAULT '0'::bigint NOT NULL,
    rows bigint DEFAULT '0'::bigint NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    fetched_at double precision DEFAULT '0'::double precision NOT NULL,
    archive text DEFAULT ''::text NOT NULL,
    archive_offset bigint NOT NULL,
    archive_end bigint NOT NULL
);
CREATE TABLE public.robots (
    origin text NOT NULL,
    status bigint DEFAULT '0'::bigint NOT NULL,
    body bytea NOT NULL,
    expires_at double precision DEFAULT '0'::double precision NOT NULL
);
CREATE TABLE public.runs (
    crawl_id bigint NOT NULL,
    orders json,
    is_over boolean DEFAULT false NOT NULL,
    edition bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.searches (
    crawl_id bigint NOT NULL,
    provider text NOT NULL,
    question text NOT NULL,
    pages bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.sightings (
    page_id bigint NOT NULL,
    record_id bigint NOT NULL,
    query_id bigint NOT NULL,
    place bigint DEFAULT '0'::bigint NOT NULL,
    is_first boolean DEFAULT false NOT NULL,
    seen_at double precision DEFAULT '0'::double precision NOT NULL,
    wrapper_version bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.site_links (
    to_site_id bigint NOT NULL,
    from_site_id bigint NOT NULL
);
CREATE TABLE public.sites (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    domain text DEFAULT ''::text NOT NULL,
    url text DEFAULT ''::text NOT NULL,
    seed boolean DEFAULT false NOT NULL,
    found_by text DEFAULT ''::text NOT NULL,
    found_on text DEFAULT ''::text NOT NULL,
    anchor text DEFAULT ''::text NOT NULL,
    context text DEFAULT ''::text NOT NULL,
    in_links bigint DEFAULT '0'::bigint NOT NULL,
    similarity double precision DEFAULT '0'::double precision NOT NULL,
    queue bigint DEFAULT '0'::bigint NOT NULL,
    priority double precision DEFAULT '0'::double precision NOT NULL,
    title text DEFAULT ''::text NOT NULL,
    relevant boolean,
    relevance double precision DEFAULT '0'::double precision NOT NULL,
    keywords json,
    deep boolean DEFAULT false NOT NULL,
    state json,
    cookies json,
    requests bigint DEFAULT '0'::bigint NOT NULL,
    pages bigint DEFAULT '0'::bigint NOT NULL,
    stop text DEFAULT ''::text NOT NULL,
    stop_reason text DEFAULT ''::text NOT NULL,
    not_before double precision DEFAULT '0'::double precision NOT NULL,
    lease_owner text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.workers (
    epoch bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    slots bigint DEFAULT '0'::bigint NOT NULL,
    lease_until double precision DEFAULT '0'::double precision NOT NULL,
    is_idle boolean DEFAULT false NOT NULL
);
CREATE TABLE public.wrappers (
    form_id bigint NOT NULL,
    version integer NOT NULL,
    origin text DEFAULT ''::text NOT NULL,
    wrapper json,
    created_at double precision DEFAULT '0'::double precision NOT NULL
);
INSERT INTO public.alembic_version VALUES
	('0001');
INSERT INTO public.archived VALUES
	('20261229-185957-24cbec.warc.gz', 0, '\x1f8b080000000000020355525d6f9b30147d47e23fdcf13c42709c2fea20e56b4d9aa463294995bcb9d809a8809931dbf2ef6728593581847d39e7f8dc73fd3addcf1db7d3358d57bdb21754710f50170d6c17d9681cba23af3fd6efb90584b74203242f0b9197bc2dee792424b3d70b0f482573afaa12e65d384211c691cd30c3366697b13d1af4bb361e72c47aa301c308fb77552aaf5cd987fdda8358a9c2731c170d3b5dfdb81ec65dd4775a64406fa9a0cc5e24575e2a0fca98ba5ef003ef77c1ec743a3d3d0f8ed36fdbe960f3bcc4c3decb70369f3fed5aee2c15d1fbffcccd7e3b5faf8e73f4b20a96c7dd2a381d8e8f68b69e9e0fe770bf5c98c65ce48ae7aa6d9c16459a44542522776aa30f909557a57f4d3e23b933b63cbfaad803dc1b9a8669acc230d049bb3add2e7cdf9846d4e254a3acf81fa525b3f401a298ca92ab49a52ef6c834583393b0e25f018d61c1a3663e709f0c3cee42d328b9fcc5a507c14dc5da5bafe3ba4013517bac37b8d3ff3c306d8da111ae8d912f4c44b509a88ff7894a54cafd80cb2c5150722aa398381f4512bbfe4b530115737d0dae49a9b8047181a2c197c4d11052b4f4122e428214e292e457a03903a17912deaa246575e9b790ef1de2143ed1c00c6854273bb11c8d6716645c37c326d6e332b4b44aca27d6871fcb27297de3a9bfe1372dc14a20495e540a9a5158759616e434d3eb9f1aeb7c80c95ba594c8ef1dfc73dc9689537bf04946937ad37cea7cfe029084ee1e230300001f8b08000000000002035d51db52c230107def4cff213f10db6ed3b48d971928daa2e0002d08bec52614466c31a4e3f0f706ad8c3abb0f3bc9396777cf3ef56689e35db8b6f5642a3ce05a32042e50ec0186b8f02216c4269f3b40d2d465ab94ac352e1a86ae5a55b3b6dd0ab696002521251644104cc43ac6110d5c4c4209c28fa820406e3a91e2b8375d947c6fe541776f3359364ae0e1e0b768245f7814963e06014694808f23703976dd7540d742c471046751ae2aa9f17c366468a3f59e398e07e1856bc26384b810381d72c28fbb860b3cd856a63f43870df7983f2490f9397d7cbc9bc2385f2cc3e5f3c3aab7ca936530edafee3b6e7fd794af7f99419ad2743cceee6fe78b5132cfb311eddd0da64b9a66fd902e66b6654cd35f8e7dedcdf7fbddb6e47adbd4ce69d04bf476a8b4f9ba3e3bf24318c9bad21b8642dfb66c2bbd2d9083b2a298988b79b6b5694e33fc5bd2b6da8354985786cf50fec6954e14ffd849e518cce9d0dff109a872ef5af9010000'),
	('20261229-185957-24cbec.warc.gz', 928, '\x1f8b080000000000020395975d73aa3818c7ef9df13b64bdd8aba590f026143973aaadda97739cd66e777b974a14a6483821b4ebf9f41b10415b5ea6539d21e993f0cbff79f24f7cfa7e3f96e199d2ef3d8927698239b1015290214124216b0987b66e89cf7311b0dcc522809124a651428ace7bb2a2cc93e6131b38298bec340d3c9b9868adab9627599e69499a4574e94535d79241c850273a562d55770fb362b6215c7abc9fdbc0e73cb6651922f34c117fd0d63405e9f23a88bc6fbf46c58005de85147bd224d89084db20f131b4978fe8a761988b27f5767e35bb9e9a4fe3c7e9dde5cdf32d42d7178fe362ec454857afa723ffbe33e68679337f9add4d1f2ed10c4dae660fff2efe79bebe41cbe7c7cb7e6f4c234e225eac1fc77118ac300f682467bce7609b6cb8f8d7a852e630e296441beedb40552dd8eff57bb3e572211487426505fcbce9f7564520cfa7e6e43f2ee6dc86e760e56396103e4af95a1af67b5e9e9b654afe02c80213b2caf3040e1902d3bb65bf9710f646980d163bee0b38f50c4280039a41660ded4caf5e181ec8906a6664ce1f1e5d6514207bbfebf08087c45d10b60d384808662bdf91f79d8e0fdd87bc07709f887ad80409270cd03588f3f8c49145881317c313b0a60c304a451a3700471ea0621c032f69107a59d73b65af678e1cbb8e08dc02bccab41d0df2b40fc09688d578a3c1f4723910b3846434d8f30c5c27c42f24746fc84e4ce125c009a238e5204fc62013730022bc15cfbf44acbc0f765e52ce69745841495c743b72c6e03a5b1c44d91254252bf834cc5791465e8ec9f14ba60367e2eb1f44fa4185407ede33a3a14758d91c8b817c5736970c7ba46ccd932425debe29e733665fcf5d48a6a228a2cbcb9b0e063e236ba1ca9ef85b4447fb903ff1363ef7033e2a9ec2d1c0bd4dbd20c48e8cdd7282ef05d2be5564a36c8b6a5225c59090beeffa44627693982509fc02c916273462bb0f24194c3d09d43a49a05692a0569209ddbc53ea95ed4d887f7f56c59420ac6741b09305c19245fd124b8cdf3ea0681254842d37a00cbb5186258a56a1dc139ec6e909ca9878b835417a96a0261255ef2451f59244af481e70c4d2d7ac348e58ae826e92a6f468a8934443258971ac09f349782aca65b86ddf3de2cc84c30610ab1bc42a41cc76908f85b226d1ea53a528e2d3a08a6e74c2e8460933ecc8cf0cff2661fb068250820db562a89d2c865ab25815cb34dd92d7b6aafdbc7d725781a81ec4ec765ab3725aa8b4921c974a7dcd6a126ac88ed96db4e691d1c28ef49c8af21eb00fa208165d420da20cbbad7658592d6cf7dad342a92f5a51286a3d8ad5edb456e5b4f06b56eb13719bababda86c3d0eaf65aabf25aa8b5efe7dbe26ed5b883f27a391cc01f58a0d2e9b622a462d1db592e826396daa359e8d2c4023bfd16c2ca6fe191e14e29c7d11b8ebe7822ead995e57021f8446375d354a60bcdd623f15498bab33923a9af17883a1d57845424c35692e303b1b6703397ab3f87a0da69b722a402b1be642eb5e9d14f45918b9b7384df8e088a9f77f9db62bc212334707f88dbfbfe6579ac9cdfc7b31f2aff03c51e8f07b50e00001f8b08000000000002035d51db6ea330147c47e21ffc030ed8c680ddcbaa013697dda64970379737071c823685d4315af5efd78968d556c70f967d66cecc9cd5c332f1d0c0779d95bdc1541ac501f67108118698091473caecd9f60d49db149dd6aa3150b41cdc76bae15d57975c45784f092b212b230603a628dc91680f43a562aaa8248cd0fb9e44bc9dec14ad5e3b7536fddb5215ad2ee124fd4c1a125610b6df413f8e4b18042886bbd86a2b50447784c45188c807a9d49532f07939e1e060cc897b1ec2d1c0b7857810f8987afbba297fbcdef580b97c3bb6b284695d59191c9c0f12713209f098e4e16cf673811ff33feb68bdfdb579d8e4c99a2e869b698f1d1edbe2ef57e4f3341dce32b1cc92642568360a089966b3b148c5361f25c327d7b1d9996b7057fbf2743ad6853475db7817bd37e0e55c19fb75f711cc3be0b76a2a73e020b66b729d5126c0bb153016626ef7875ce7d05ea47cb3ec3add5969282b4bc341fe22b549b4fc7754dab33d832bdfa5fe039bbe92a107020000');
INSERT INTO public.crawls VALUES
	(9172803562442545617, 'default', '[]', NULL, 4, 0, 1798570797.7127295, 'reached --max-pages 4', 1798570797.7127295);
INSERT INTO public.domains VALUES
	(9172803562442545617, '127.0.0.1', 4);
INSERT INTO public.forms VALUES
	(5697683265945439304, 3001305274316495439, 'http://127.0.0.1:44025/', 'http://127.0.0.1:44025/find', 'GET', '["Keywords"]', true, true, true, 1.107882541727301, '["form: (a word for searching)","button: (a word for searching)","markup: search"]', 'database', 0.5498339973124778, '{"form":{"index":0,"page_url":"http://127.0.0.1:44025/","action":"http://127.0.0.1:44025/find","method":"GET","controls":[{"kind":"text","name":"q","value":"","label":"Keywords","options":[],"checked":false,"required":false,"disabled":false,"readonly":false,"multiple":false,"min_length":null,"max_length":null,"postback":false,"placeholder":"","heading":"Search the register of permits","minimum":"","maximum":"","direction_name":"","markup":"","place":[3,2,1,0],"form_action":null,"form_method":null,"form_enctype":null},{"kind":"submit","name":"","value":"","label":"Search permits","options":[],"checked":false,"required":false,"disabled":false,"readonly":false,"multiple":false,"min_length":null,"max_length":null,"postback":false,"placeholder":"","heading":"","minimum":"","maximum":"","direction_name":"","markup":"","place":[3,2,1],"form_action":null,"form_method":null,"form_enctype":null}],"text":"Keywords","enctype":"application/x-www-form-urlencoded","charset":"utf-8","markup":"search","wraps_page":false,"page_title":"Permit search"},"controls":[{"kind":"text","name":"q","value":"","label":"Keywords","options":[],"checked":false,"required":false,"disabled":false,"readonly":false,"multiple":false,"min_length":null,"max_length":null,"postback":false,"placeholder":"","heading":"Search the register of permits","minimum":"","maximum":"","direction_name":"","markup":"","place":[3,2,1,0],"form_action":null,"form_method":null,"form_enctype":null}],"button":{"kind":"submit","name":"","value":"","label":"Search permits","options":[],"checked":false,"required":false,"disabled":false,"readonly":false,"multiple":false,"min_length":null,"max_length":null,"postback":false,"placeholder":"","heading":"","minimum":"","maximum":"","direction_name":"","markup":"","place":[3,2,1],"form_action":null,"form_method":null,"form_enctype":null},"text":"Keywords","alternatives":[]}', 'harvesting', '', false, '{"request":{"url":"http://127.0.0.1:44025/find?q=&page=2","method":"GET","body":"","content_type":"","referer":"http://127.0.0.1:44025/find?q="},"number":2,"failures":0,"setbacks":{},"reopened_at":0,"is_enlarging":false,"size_parameters":"","cannot_enlarge":false,"export":null,"cannot_export":false,"in_browser":false,"is_swept":false}', '{"key":{"kind":"link","fields":["holder_url"],"parameters":["no"],"volatile":["holder_url"],"link_field":"holder_url","has_exports":false,"is_of_database":true},"evidence":{"given":[],"unusable":[],"absent":null}}', 2, 20, 30, true, 1798570799.3241692, 2);
INSERT INTO public.hosts VALUES
	('127.0.0.1:44025', 0.05397152900695801, 0, 0, 0, 1798570800.6240299);
INSERT INTO public.links VALUES
	(3001305274316495439, 5127300753359225567, 'http://127.0.0.1:44025/', 0, '', '', 100, NULL, 'forms', 1, false);
INSERT INTO public.queries VALUES
	(2585926654086389330, 5697683265945439304, 1, 0, '{}', '{"move":"opening","box":"","terms":[],"is_prefix":false,"arm":"","parts":[],"expected":0.0,"total_is_exact":true,"says_capped":false,"min_length":null,"revealed":{}}', 1, 20, 20, 30, '');
INSERT INTO public.records VALUES
	(36667373079589245, 3001305274316495439, 5697683265945439304, 10, '127.0.0.1:44025/permit?no=P-7063', '{"permit_no":["P-7063"],"holder":["Gumeku"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7063&hit=9&hl="],"county":["Cedar"],"trade":["paving"],"issued":["2023-03-12"]}', 'http://127.0.0.1:44025/permit?no=P-7063&hit=9&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(161047151067105850, 3001305274316495439, 5697683265945439304, 18, '127.0.0.1:44025/permit?no=P-7119', '{"permit_no":["P-7119"],"holder":["Retupu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7119&hit=17&hl="],"county":["Birch"],"trade":["paving"],"issued":["2024-06-15"]}', 'http://127.0.0.1:44025/permit?no=P-7119&hit=17&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(295219034899612725, 3001305274316495439, 5697683265945439304, 15, '127.0.0.1:44025/permit?no=P-7098', '{"permit_no":["P-7098"],"holder":["Rerhelu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7098&hit=14&hl="],"county":["Larch"],"trade":["glazing"],"issued":["2025-04-07"]}', 'http://127.0.0.1:44025/permit?no=P-7098&hit=14&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(1253465481753179974, 3001305274316495439, 5697683265945439304, 17, '127.0.0.1:44025/permit?no=P-7112', '{"permit_no":["P-7112"],"holder":["Gotanvan"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7112&hit=16&hl="],"county":["Dogwood"],"trade":["paving"],"issued":["2025-06-14"]}', 'http://127.0.0.1:44025/permit?no=P-7112&hit=16&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(1859216370849438808, 3001305274316495439, 5697683265945439304, 2, '127.0.0.1:44025/permit?no=P-7007', '{"permit_no":["P-7007"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7007&hit=1&hl="],"county":["Alder"],"trade":["masonry"],"issued":["2023-03-06"]}', 'http://127.0.0.1:44025/permit?no=P-7007&hit=1&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(1932729607009561270, 3001305274316495439, 5697683265945439304, 19, '127.0.0.1:44025/permit?no=P-7126', '{"permit_no":["P-7126"],"holder":["Retupu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7126&hit=18&hl="],"county":["Fir"],"trade":["heating"],"issued":["2023-03-18"]}', 'http://127.0.0.1:44025/permit?no=P-7126&hit=18&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(2048121854388257873, 3001305274316495439, 5697683265945439304, 3, '127.0.0.1:44025/permit?no=P-7014', '{"permit_no":["P-7014"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7014&hit=2&hl="],"county":["Dogwood"],"trade":["glazing"],"issued":["2023-07-11"]}', 'http://127.0.0.1:44025/permit?no=P-7014&hit=2&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(2100774897111502494, 3001305274316495439, 5697683265945439304, 1, '127.0.0.1:44025/permit?no=P-7000', '{"permit_no":["P-7000"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7000&hit=0&hl="],"county":["Alder"],"trade":["roofing"],"issued":["2023-06-25"]}', 'http://127.0.0.1:44025/permit?no=P-7000&hit=0&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(2336208253893243997, 3001305274316495439, 5697683265945439304, 11, '127.0.0.1:44025/permit?no=P-7070', '{"permit_no":["P-7070"],"holder":["Gumeku"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7070&hit=10&hl="],"county":["Elm"],"trade":["masonry"],"issued":["2025-04-21"]}', 'http://127.0.0.1:44025/permit?no=P-7070&hit=10&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(2583089548143868287, 3001305274316495439, 5697683265945439304, 7, '127.0.0.1:44025/permit?no=P-7042', '{"permit_no":["P-7042"],"holder":["Rerhelu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7042&hit=6&hl="],"county":["Elm"],"trade":["roofing"],"issued":["2023-12-18"]}', 'http://127.0.0.1:44025/permit?no=P-7042&hit=6&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(3476138370436240024, 3001305274316495439, 5697683265945439304, 14, '127.0.0.1:44025/permit?no=P-7091', '{"permit_no":["P-7091"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7091&hit=13&hl="],"county":["Dogwood"],"trade":["heating"],"issued":["2023-11-15"]}', 'http://127.0.0.1:44025/permit?no=P-7091&hit=13&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(3489683641102940980, 3001305274316495439, 5697683265945439304, 5, '127.0.0.1:44025/permit?no=P-7028', '{"permit_no":["P-7028"],"holder":["Retupu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7028&hit=4&hl="],"county":["Cedar"],"trade":["masonry"],"issued":["2025-03-29"]}', 'http://127.0.0.1:44025/permit?no=P-7028&hit=4&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(3700367825681335762, 3001305274316495439, 5697683265945439304, 12, '127.0.0.1:44025/permit?no=P-7077', '{"permit_no":["P-7077"],"holder":["Sanruker"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7077&hit=11&hl="],"county":["Cedar"],"trade":["wiring"],"issued":["2025-05-22"]}', 'http://127.0.0.1:44025/permit?no=P-7077&hit=11&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(4355655793126379789, 3001305274316495439, 5697683265945439304, 13, '127.0.0.1:44025/permit?no=P-7084', '{"permit_no":["P-7084"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7084&hit=12&hl="],"county":["Hazel"],"trade":["fencing"],"issued":["2024-01-13"]}', 'http://127.0.0.1:44025/permit?no=P-7084&hit=12&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(5263942853652269960, 3001305274316495439, 5697683265945439304, 9, '127.0.0.1:44025/permit?no=P-7056', '{"permit_no":["P-7056"],"holder":["Sanruker"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7056&hit=8&hl="],"county":["Hazel"],"trade":["glazing"],"issued":["2023-11-19"]}', 'http://127.0.0.1:44025/permit?no=P-7056&hit=8&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(5371765813809682804, 3001305274316495439, 5697683265945439304, 6, '127.0.0.1:44025/permit?no=P-7035', '{"permit_no":["P-7035"],"holder":["Sanruker"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7035&hit=5&hl="],"county":["Fir"],"trade":["masonry"],"issued":["2025-03-11"]}', 'http://127.0.0.1:44025/permit?no=P-7035&hit=5&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(6022033914827683595, 3001305274316495439, 5697683265945439304, 20, '127.0.0.1:44025/permit?no=P-7133', '{"permit_no":["P-7133"],"holder":["Sanruker"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7133&hit=19&hl="],"county":["Cedar"],"trade":["paving"],"issued":["2025-05-15"]}', 'http://127.0.0.1:44025/permit?no=P-7133&hit=19&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(6374692923825620105, 3001305274316495439, 5697683265945439304, 4, '127.0.0.1:44025/permit?no=P-7021', '{"permit_no":["P-7021"],"holder":["Ludila"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7021&hit=3&hl="],"county":["Dogwood"],"trade":["paving"],"issued":["2024-10-29"]}', 'http://127.0.0.1:44025/permit?no=P-7021&hit=3&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(7182631232125771401, 3001305274316495439, 5697683265945439304, 16, '127.0.0.1:44025/permit?no=P-7105', '{"permit_no":["P-7105"],"holder":["Rerhelu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7105&hit=15&hl="],"county":["Birch"],"trade":["masonry"],"issued":["2023-11-07"]}', 'http://127.0.0.1:44025/permit?no=P-7105&hit=15&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL),
	(7502158522233791139, 3001305274316495439, 5697683265945439304, 8, '127.0.0.1:44025/permit?no=P-7049', '{"permit_no":["P-7049"],"holder":["Rerhelu"],"holder_url":["http://127.0.0.1:44025/permit?no=P-7049&hit=7&hl="],"county":["Dogwood"],"trade":["fencing"],"issued":["2024-04-01"]}', 'http://127.0.0.1:44025/permit?no=P-7049&hit=7&hl=', NULL, NULL, 477242240361394176, 1, 1798570799.844086, 0, NULL);
INSERT INTO public.result_pages VALUES
	(7833277860260675387, 5697683265945439304, 0, 'form', 2, 1, 0, 'http://127.0.0.1:44025/', 1798570799.6160352, '20261229-185957-24cbec.warc.gz', 0, 928),
	(477242240361394176, 5697683265945439304, 2585926654086389330, 'results', 3, 1, 20, 'http://127.0.0.1:44025/find?q=', 1798570799.844086, '20261229-185957-24cbec.warc.gz', 928, 2464);
INSERT INTO public.robots VALUES
	('http://127.0.0.1:44025', 404, '\x', 1798657198.215657);
INSERT INTO public.runs VALUES
	(9172803562442545617, '{"version":1,"settings":{"lease":30.0,"delay":0.0,"contact":"","retries":2,"scope":["127.0.0.1"],"allow_net":["127.0.0.1/32"],"seeds_only":true,"max_pages":4,"max_requests_per_site":5000,"max_requests_per_domain":null,"concurrency":32,"timeout":30.0,"max_page_bytes":10000000,"max_file_bytes":100000000,"classifier":"nbsvm","embeddings":false,"embeddings_model":"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2","mediawiki_url":null,"searxng_url":null,"max_depth":5,"max_pages_per_depth":50,"max_forms_per_depth":20,"max_formless_pages_per_depth":25,"max_formless_pages":60,"harvest":true,"dry_run":false,"render":false,"details":false,"files":false},"secrets":[],"topic":[],"refresh":false,"values":{},"keys":{},"wrappers":{}}', true, 0);
INSERT INTO public.sightings VALUES
	(477242240361394176, 36667373079589245, 2585926654086389330, 9, true, 1798570799.844086, 1),
	(477242240361394176, 161047151067105850, 2585926654086389330, 17, true, 1798570799.844086, 1),
	(477242240361394176, 295219034899612725, 2585926654086389330, 14, true, 1798570799.844086, 1),
	(477242240361394176, 1253465481753179974, 2585926654086389330, 16, true, 1798570799.844086, 1),
	(477242240361394176, 1859216370849438808, 2585926654086389330, 1, true, 1798570799.844086, 1),
	(477242240361394176, 1932729607009561270, 2585926654086389330, 18, true, 1798570799.844086, 1),
	(477242240361394176, 2048121854388257873, 2585926654086389330, 2, true, 1798570799.844086, 1),
	(477242240361394176, 2100774897111502494, 2585926654086389330, 0, true, 1798570799.844086, 1),
	(477242240361394176, 2336208253893243997, 2585926654086389330, 10, true, 1798570799.844086, 1),
	(477242240361394176, 2583089548143868287, 2585926654086389330, 6, true, 1798570799.844086, 1),
	(477242240361394176, 3476138370436240024, 2585926654086389330, 13, true, 1798570799.844086, 1),
	(477242240361394176, 3489683641102940980, 2585926654086389330, 4, true, 1798570799.844086, 1),
	(477242240361394176, 3700367825681335762, 2585926654086389330, 11, true, 1798570799.844086, 1),
	(477242240361394176, 4355655793126379789, 2585926654086389330, 12, true, 1798570799.844086, 1),
	(477242240361394176, 5263942853652269960, 2585926654086389330, 8, true, 1798570799.844086, 1),
	(477242240361394176, 5371765813809682804, 2585926654086389330, 5, true, 1798570799.844086, 1),
	(477242240361394176, 6022033914827683595, 2585926654086389330, 19, true, 1798570799.844086, 1),
	(477242240361394176, 6374692923825620105, 2585926654086389330, 3, true, 1798570799.844086, 1),
	(477242240361394176, 7182631232125771401, 2585926654086389330, 15, true, 1798570799.844086, 1),
	(477242240361394176, 7502158522233791139, 2585926654086389330, 7, true, 1798570799.844086, 1);
INSERT INTO public.sites VALUES
	(3001305274316495439, 9172803562442545617, '127.0.0.1:44025', '127.0.0.1', 'http://127.0.0.1:44025/', true, 'seed', '', '', '', 0, 0, 2, 2.099667994624956, 'Permit search', true, 1, '[]', true, NULL, NULL, 4, 1, '', '', 0, '');
INSERT INTO public.wrappers VALUES
	(5697683265945439304, 1, 'learnt', '{"format":"smartcrawler-wrapper","version":1,"fields":["permit_no","holder","holder_url","county","trade","issued"],"link_fields":["holder_url"],"required":[],"min_fields":1,"transducers":[{"disambiguation":"earliest","states":[{"label":"record","record":true,"alternatives":false,"nested":[{"disambiguation":"first","states":[{"label":"row","record":false,"alternatives":false,"nested":[{"disambiguation":"earliest","states":[{"label":"permit_no","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?Permit_No_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]},{"disambiguation":"earliest","states":[{"label":"holder","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?Holder_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]},{"disambiguation":"earliest","states":[{"label":"holder_url","record":false,"alternatives":false,"nested":[{"disambiguation":"earliest","states":[{"label":"holder_url","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<a [^>]*>(?:<@[^>]+>[^<]*<@>)*<@href>","r2":""},{"from":0,"to":0,"weight":1,"l1":"","r1":"<@>","l2":"<a [^>]*>(?:<@[^>]+>[^<]*<@>)*<@href>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"<@>","l2":"","r2":"$"}]}]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?Holder_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]},{"disambiguation":"earliest","states":[{"label":"county","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?County_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]},{"disambiguation":"earliest","states":[{"label":"trade","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?Trade_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]},{"disambiguation":"earliest","states":[{"label":"issued","record":false,"alternatives":false,"nested":[]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<t[dh] [^/>]*\\^_?Issued_? [^>]*\\|7>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]}]}],"transitions":[{"from":"initial","to":"final","weight":1,"l1":"^","r1":"","l2":"<th [^>]*>(?:[^\\w<]|(?:<@[^>]+>[^<]*<@>|<[^@][^>]*>))*Trade.*<th [^>]*>(?:[^\\w<]|(?:<@[^>]+>[^<]*<@>|<[^@][^>]*>))*Issued","r2":""},{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"","r2":"^.*?(?:<t[dh] [^/>]*/tr [^>]*\\|7>.*){3}"},{"from":0,"to":"final","weight":1,"l1":"","r1":"$","l2":"","r2":"$"}]}]}],"transitions":[{"from":"initial","to":0,"weight":1,"l1":"^","r1":"","l2":"<tr [^/>]*/tbody [^/>]*/table [^/>]*/main [^/>]*/body [^/>]*/html [^>]*\\|6>","r2":""},{"from":0,"to":0,"weight":1,"l1":"","r1":"</{depth} |$","l2":"<tr [^/>]*/tbody [^/>]*/table [^/>]*/main [^/>]*/body [^/>]*/html [^>]*\\|6>","r2":""},{"from":0,"to":"final","weight":1,"l1":"","r1":"</{depth} |$","l2":"","r2":"$"}]}]}', 1798570800.3470907);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkey PRIMARY KEY (version_num);
ALTER TABLE ONLY public.archived
    ADD CONSTRAINT archived_pkey PRIMARY KEY (archive, archive_offset);
ALTER TABLE ONLY public.centre_pages
    ADD CONSTRAINT centre_pages_pkey PRIMARY KEY (site_id, key);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (record_id, round);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.domains
    ADD CONSTRAINT domains_pkey PRIMARY KEY (crawl_id, domain);
ALTER TABLE ONLY public.forms
    ADD CONSTRAINT forms_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.home_pages
    ADD CONSTRAINT home_pages_pkey PRIMARY KEY (site_id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (crawl_id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (site_id, key);
ALTER TABLE ONLY public.queries
    ADD CONSTRAINT queries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.result_pages
    ADD CONSTRAINT result_pages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (origin);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (crawl_id);
ALTER TABLE ONLY public.searches
    ADD CONSTRAINT searches_pkey PRIMARY KEY (crawl_id, provider, question);
ALTER TABLE ONLY public.sightings
    ADD CONSTRAINT sightings_pkey PRIMARY KEY (page_id, record_id);
ALTER TABLE ONLY public.site_links
    ADD CONSTRAINT site_links_pkey PRIMARY KEY (to_site_id, from_site_id);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT sites_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY public.wrappers
    ADD CONSTRAINT wrappers_pkey PRIMARY KEY (form_id, version);
CREATE INDEX forms_by_site ON public.forms USING btree (site_id);
CREATE INDEX home_pages_by_label ON public.home_pages USING btree (crawl_id, by_user, label);
CREATE INDEX queries_by_form ON public.queries USING btree (form_id, number);
CREATE INDEX records_by_form ON public.records USING btree (form_id, "position");
CREATE INDEX records_by_site ON public.records USING btree (site_id, gone_at, form_id);
CREATE INDEX result_pages_by_archive ON public.result_pages USING btree (archive, archive_end);
CREATE INDEX result_pages_by_form ON public.result_pages USING btree (form_id, sequence);
CREATE INDEX sightings_by_record ON public.sightings USING btree (record_id);
CREATE INDEX sites_by_domain ON public.sites USING btree (crawl_id, domain);
CREATE INDEX sites_frontier ON public.sites USING btree (crawl_id, stop, queue, priority);
CREATE INDEX sites_of_note ON public.sites USING btree (crawl_id, deep, relevant, seed) WHERE (deep OR seed OR (relevant IS NOT NULL));
